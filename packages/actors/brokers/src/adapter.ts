import type { Outcome } from '@rehearsal/core';
import type { ClientTls } from '@rehearsal/http';
import type { BrokerEvent, EventOptions, Party, Passage } from './broker-event';
import type { Inbox } from './recording/inbox';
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
}

/** What an adapter tells the rest of the package. */
export interface AdapterHost<Event extends BrokerEvent> {
  published(sender: Party, event: Event, lane?: Lane<Event, Passage>): void;
  delivered(arrival: Arrival<Event>, lane: Lane<Event, Receipt>): void;
  /** The adapter is about to send this for its own ends, and no consumer must get it. */
  disown(event: Event): void;
  /** For `verify()`. */
  noteProblem(problem: string): void;
}

export interface AdapterSettings {
  /** Put before every name at the broker; empty for none. */
  readonly prefix: string;
  /** Whether clients that we do not see may publish and consume. */
  readonly hasOutsiders: boolean;
  readonly isEmbedded: boolean;
  readonly exchange: string;
  readonly tls: ClientTls | undefined;
  readonly timeout: number;
  readonly maxBodyBytes: number;
}

/** All that depends on the protocol. */
export interface Adapter<Event extends BrokerEvent = BrokerEvent> {
  /** Whether the adapter's own connection can send headers. */
  readonly carriesHeaders: boolean;
  /** Opens the adapter's own connection, which only ever publishes and cleans up. */
  connect(url: URL, onLoss: (cause: unknown) => void): Promise<void>;
  /** Reads one connection of a service. */
  tap(link: Link, party: Party): Tap;
  /** Whether a subscription in the protocol's own wildcards takes a topic. */
  matches(filter: string, topic: string): boolean;
  compose(topic: string, payload: Buffer, options: EventOptions): Event;
  /** Where and how to answer an event that asks for it. */
  replyRoute(event: Event): { topic: string; options: EventOptions } | undefined;
  /** Publishes on the adapter's own connection; resolves when the broker has the event. */
  send(event: Event): Promise<void>;
  /** The inboxes that the broker will put an event in, as far as the taps have seen. */
  route(event: Event): Iterable<Inbox>;
  /** Every inbox that the taps have seen. */
  inboxes(): Iterable<Inbox>;
  /** The topics and filters by which events reach those inboxes. */
  subscriptions(): string[];
  /** Empties what the broker keeps under our prefix. */
  purge(): Promise<void>;
  /** Removes what the broker keeps under our prefix. */
  cleanUp(): Promise<void>;
  disconnect(): Promise<void>;
  /** Drops all that the taps have learnt. */
  forget(): void;
}
