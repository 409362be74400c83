import type { Message, Trace } from '@rehearsal/core';
import type { FaultPlan } from '@rehearsal/faults';
import { clock } from '@rehearsal/support';
import type { Adapter, AdapterHost, AdapterSettings, Arrival, HandOver, Lane, Receipt } from './adapter';
import type { BrokerEvent, Party } from './broker-event';
import type { BrokerOptions } from './broker-options';
import { handOver } from './hand-over';
import type { LocalConsumer } from './local-consumer';
import { EventNames } from './recording/event-names';
import { EventRegister } from './recording/event-register';
import { fingerprintsOf } from './recording/fingerprint';
import { Payloads } from './recording/payloads';
import { Questions } from './recording/questions';
import { BrokerPeriod, type RecordedEvent } from './recording/recorded-event';
import type { Framed } from './registry/registry';
import { MockConsumers } from './routing/mock-consumers';
import { Router } from './routing/router';
import { Deliveries } from './switching/deliveries';
import { Periods } from './switching/periods';
import { Publications } from './switching/publications';

/** How long a reset waits for consumers to finish with the events that they hold. */
const DRAIN_LIMIT = 1000;

export interface SwitchboardParts {
  readonly trace: Trace;
  readonly faults: FaultPlan;
  readonly options: BrokerOptions;
  readonly settings: AdapterSettings;
  readonly createAdapter: (host: AdapterHost<BrokerEvent>) => Adapter;
}

/** What an adapter reports to. Nothing behind it depends on the protocol. */
export class Switchboard implements AdapterHost<BrokerEvent> {
  readonly adapter: Adapter;
  readonly payloads: Payloads;
  readonly names: EventNames;
  readonly consumers: Set<LocalConsumer>;
  readonly problems = new Set<string>();
  readonly #register: EventRegister;
  readonly #questions: Questions;
  readonly #mocks: MockConsumers;
  readonly #periods: Periods;
  readonly #publications: Publications;
  readonly #deliveries: Deliveries;

  constructor({ trace, faults, options, settings, createAdapter }: SwitchboardParts) {
    this.adapter = createAdapter(this);
    this.payloads = new Payloads(options, this.adapter, {
      timeout: settings.timeout,
      noteProblem: (problem) => this.noteProblem(problem),
    });
    trace.redactor.learn(options.registry);
    this.names = new EventNames(this.adapter, this.payloads, settings.hasOutsiders);
    trace.vocabulary.brokers.add(this.names);
    this.#register = new EventRegister(settings.hasOutsiders);
    this.#questions = new Questions(this.payloads);
    this.#mocks = new MockConsumers(this.adapter, this.payloads, (problem) => this.noteProblem(problem));
    this.consumers = this.#mocks.all;
    this.#periods = new Periods(new BrokerPeriod(trace, faults));
    const parts = {
      adapter: this.adapter,
      payloads: this.payloads,
      names: this.names,
      register: this.#register,
      questions: this.#questions,
      mocks: this.#mocks,
      router: new Router(this.adapter, this.#mocks),
    };
    this.#publications = new Publications(parts, this.#periods);
    this.#deliveries = new Deliveries(parts, this.#publications);
  }

  prepare(events: Iterable<Framed>): Promise<void> | undefined {
    const fetching = this.payloads.registry?.prepare(events);
    if (fetching) this.holdUp(fetching);
    return fetching;
  }

  published(
    sender: Party,
    event: BrokerEvent,
    lane?: Lane<BrokerEvent, RecordedEvent>,
    cause?: Message,
  ): Message {
    return this.#publications.published(sender, event, lane, cause);
  }

  offerToMocks(recorded: RecordedEvent, event: BrokerEvent): void {
    this.#publications.offerToMocks(recorded, event);
  }

  publishedAlready(sender: Party, event: BrokerEvent): void {
    this.#publications.publishedAlready(sender, event);
  }

  disown(event: BrokerEvent): void {
    this.#publications.disown(event);
  }

  delivered(arrival: Arrival<BrokerEvent>, lane: Lane<BrokerEvent, Receipt>): void {
    this.#deliveries.delivered(arrival, lane);
  }

  handOver(delivery: HandOver<BrokerEvent>): boolean {
    return handOver(delivery, this.payloads);
  }

  fromOutside(event: BrokerEvent): RecordedEvent {
    return this.#publications.fromOutside({ event, inboxes: [] });
  }

  deliveredToMock(arrival: Arrival<BrokerEvent>, queue: string): Promise<boolean | undefined> {
    return this.#deliveries.deliveredToMock(arrival, queue);
  }

  mockedQueues(): Map<string, Party> {
    return this.#mocks.queues();
  }

  recall(event: BrokerEvent, orSeen?: boolean): 'current' | 'forgotten' | undefined {
    return this.#register.recall(fingerprintsOf(event), orSeen);
  }

  holdUp(work: Promise<unknown>, explain?: () => string): void {
    void this.#periods.current.trace.recorder.whileHeldUp(work, explain);
  }

  /** For a mock's stub that was never used: a sentence on where events of that name went instead. */
  passedBy(party: Party, name: string): string | undefined {
    return this.#mocks.passedBy(party, name);
  }

  refuse(error: Error): void {
    this.noteProblem(error.message);
    this.#periods.current.trace.feed.interrupt(error);
  }

  noteProblem(problem: string): void {
    this.problems.add(problem);
  }

  /** From now on, whatever is published or delivered is withheld, and stays out of the trace. */
  endPeriod(isStopping = false): void {
    this.#periods.end(isStopping);
    for (const consumer of this.consumers) consumer.abandon();
  }

  /** Consumers publish before they acknowledge, and what they publish belongs to the period that has ended. */
  async drain(): Promise<void> {
    const deadline = clock.now() + DRAIN_LIMIT;
    do await clock.sleep(1);
    while (this.#periods.current.eventsInFlight > 0 && clock.now() < deadline);
    await clock.nextTurn();
  }

  beginPeriod(): void {
    this.#register.forget();
    this.#publications.forget();
    this.#questions.forget();
    this.#mocks.forget();
    this.payloads.registry?.forget();
    this.adapter.endPeriod?.();
    for (const { lapsed, givenUp } of this.adapter.inboxes())
      for (const shelf of [lapsed, givenUp]) shelf.clear();
    this.#periods.begin();
  }
}
