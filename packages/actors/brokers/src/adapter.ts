import type { Socket } from 'node:net';
import type { Delivery, Outcome } from '@rehearsal/core';
import type { ClientTls } from '@rehearsal/http';
import type { BrokerEvent, EventOptions, Party } from './broker-event';
import type { Dialect } from './contracts/dialect';
import type { EventSource } from './local-consumer';
import type { Fingerprint } from './recording/fingerprint';
import type { Inbox } from './recording/inbox';
import type { RecordedEvent } from './recording/recorded-event';
import type { Link, Tap } from './taps/link';

/** Takes what a consumer made of a delivery, and whether the broker will deliver it again. */
export type Receipt = (outcome: Outcome, isRequeued?: boolean) => void;

/** The way onwards for an event that a tap has read. `pass` and `inject` say whether that way is still open. */
export interface Lane<Event, Tracker> {
  /** Sends it on, and lets the receiver answer the sender. */
  pass(event: Event, tracker: Tracker): boolean;
  /** Answers the sender as the receiver would have. */
  withhold(): void;
  /** Sends an event that the sender knows nothing of, and keeps the answer from it. */
  inject(event: Event, tracker: Tracker): boolean;
}

export interface Arrival<Event> {
  readonly event: Event;
  readonly receiver: Party;
  /** Those that it may have come from. */
  readonly inboxes: readonly Inbox[];
  /** Whether the broker marked it as retained or redelivered. */
  readonly isReplay: boolean;
  /** Whether it may be an event from before a reset, if it is like one. */
  readonly mayBeOld: boolean;
  /** Called if no inbox expected it. The adapter may yet know who published it, and tell its host. */
  readonly explain?: (() => void) | undefined;
}

export interface HandOver<Event> {
  readonly recorded: RecordedEvent;
  readonly event: Event;
  readonly receiver: Party;
  readonly lane: Lane<Event, Receipt>;
  readonly deadLettered?: Delivery['deadLettered'];
  /** Hears that the consumer has given the event back to the broker: to be delivered again, or for good. */
  readonly onReturn?: ((isRequeued: boolean) => void) | undefined;
  /** Where a consumer takes nothing out of its order: puts a late or a further copy in the log, to be delivered from there. */
  append?(this: void, event: Event, releasedAt: number | undefined): void;
}

/** What an adapter tells the rest of the package. */
export interface AdapterHost<Event extends BrokerEvent> {
  /**
   * Fetches the schemas that these events name. Await it before telling of them, or they cannot be read.
   * It never rejects, ends within the timeout, and is undefined if there is nothing to fetch.
   */
  prepare(events: Iterable<Pick<BrokerEvent, 'topic' | 'payload' | 'key'>>): Promise<void> | undefined;
  published(sender: Party, event: Event, lane?: Lane<Event, RecordedEvent>): void;
  /** Where there are partitions, mocks get an event only once the adapter says that it can be read in the log. */
  offerToMocks(recorded: RecordedEvent, event: Event): void;
  /** For an event that we could not hold back. If a fault strikes it, consumers get ours in its place. */
  publishedAlready(sender: Party, event: Event): void;
  delivered(arrival: Arrival<Event>, lane: Lane<Event, Receipt>): void;
  /** For an adapter that knows the publish behind a delivery. The event must be in flight. Says whether a fault struck. */
  handOver(delivery: HandOver<Event>): boolean;
  /** Records an event that has turned up in a log with no publish. It is in flight until the present task ends. */
  fromOutside(event: Event): RecordedEvent;
  /** The adapter is about to send this for its own ends, and no consumer must get it. */
  disown(event: Event): void;
  /**
   * A queue that a mock stands in at has given this. Resolves to whether to acknowledge or to reject it, and to undefined
   * for an event that is none of the run's.
   */
  deliveredToMock(arrival: Arrival<Event>, queue: string): Promise<boolean | undefined>;
  /** The queues that mocks have named as theirs. */
  mockedQueues(): Map<string, Party>;
  /** Whether it was published through us, or with `orSeen` delivered: since the last reset, or before. */
  recall(event: Event, orSeen?: boolean): 'current' | 'forgotten' | undefined;
  /** The trace does not settle while a tap waits for this. If it times out, it gives the explanation. */
  holdUp(work: Promise<unknown>, explain?: () => string): void;
  /** For `verify()`. */
  noteProblem(problem: string): void;
  /** Fails every wait, and `verify()`. */
  refuse(error: Error): void;
}

/** A mock's subscription, which fits an event by its name. */
export interface MockSubscription {
  readonly party: Party;
  readonly name: string;
  readonly source: EventSource;
}

/** Why an event does not come to a mock. If that is only a guess, it is a problem. */
export interface Bypass {
  readonly reason: string;
  readonly isAmbiguous: boolean;
}

/** A consumer group with more members than partitions. */
export interface IdleGroup {
  readonly group: string;
  readonly topics: readonly string[];
  readonly partitions: number;
  readonly members: number;
}

export interface AdapterSettings {
  /** Whether the run has the broker to itself, and removes what it made. */
  readonly takesTurns: boolean;
  /** Whether clients that we do not see are expected to publish and consume. */
  readonly hasOutsiders: boolean;
  readonly isEmbedded: boolean;
  readonly exchange: string;
  readonly isExchangeStated: boolean;
  readonly tls: ClientTls | undefined;
  readonly dial: (broker: URL) => Socket;
  readonly timeout: number;
  readonly turnTimeout: number;
  readonly maxBodyBytes: number;
}

/** All that depends on the protocol. */
export interface Adapter<Event extends BrokerEvent = BrokerEvent> extends Dialect {
  /** Opens the adapter's own connections and, if it takes turns, gets in line. */
  connect(url: URL, onLoss: (cause: unknown) => void): Promise<void>;
  /** Resolves when every run ahead in the line has ended. */
  turn(): Promise<void>;
  /** Removes what a killed run has left. */
  moveIn(): Promise<void>;
  /** Reads one connection of a service. */
  tap(link: Link, party: Party): Tap;
  /** `options.key` is a `Buffer` by now, and Kafka's options have been checked against the dialect. */
  compose(topic: string, payload: Buffer, options: EventOptions): Event;
  /** Where and how to answer an event that asks for it. */
  replyRoute(event: Event): { topic: string; options: EventOptions } | undefined;
  /** What must be found out at the broker before the test or a mock publishes this, if anything. */
  vet(event: Event): Promise<unknown> | undefined;
  /** Publishes on the adapter's own connection; resolves when the broker has the event. */
  send(event: Event, recorded: RecordedEvent): Promise<void>;
  /** The inboxes that the broker will put an event in, as far as the taps have seen. */
  route(event: Event): Iterable<Inbox>;
  /** Undefined if the event comes to the queue that the mocked service would have. */
  bypass?(event: Event, subscription: MockSubscription): Bypass | undefined;
  /** The broker has told a consumer `given` in the place of an event's `answerAt`. */
  alias?(given: string, answerAt: string): void;
  /** The event is on its way to the broker. It `isAwaited` if every inbox that it goes to has a consumer. */
  sent(event: Event, fingerprint: Fingerprint, isAwaited: boolean): void;
  /** The mocks or their stubs have changed. */
  reviewMocks?(): void;
  /** Whether it is a dead letter of an earlier run. */
  isLeftOver?(event: Event): boolean;
  /** Every inbox that the taps have seen. */
  inboxes(): Iterable<Inbox>;
  /** The topics and filters by which events reach those inboxes. */
  subscriptions(): string[];
  /** A clause on why a consumer of the service is not yet ready for events, if one is not. */
  joining?(service: string): string | undefined;
  /** Some of the service's nodes have been stopped. Gives whether what they consumed has yet to pass to the others. */
  regroup?(service: string): boolean;
  /** The service's groups in which a member gets nothing. */
  idleMembers?(service: string): IdleGroup[];
  /** The test is about to break the party's connections. */
  cut?(party: Party, mayReconnect: boolean): void;
  /** Forgets what held only until a reset. */
  endPeriod?(): void;
  /** Removes the events that the run has left at the broker. */
  purge(): Promise<void>;
  /** Removes all that the run has made at the broker. */
  cleanUp(): Promise<void>;
  disconnect(): Promise<void>;
  /** Drops all that the taps have learnt. */
  forget(): void;
}
