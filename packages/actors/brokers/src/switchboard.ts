import type { Era, Message, MessageRecord, Receiver, Trace } from '@rehearsal/core';
import type { FaultPlan, Treatment } from '@rehearsal/faults';
import { clock, messageOf } from '@rehearsal/support';
import type { Adapter, AdapterHost, AdapterSettings, Arrival, Lane, Receipt } from './adapter';
import type { BrokerEvent, Party, Passage } from './broker-event';
import type { BrokerOptions } from './broker-options';
import { noteOriginal } from './contracts/originals';
import { altered, namesReceiver } from './event-faults';
import { FaultySenders } from './faulty-senders';
import { handOver } from './hand-over';
import type { LocalConsumer } from './local-consumer';
import { EventNames } from './recording/event-names';
import { eventRecord } from './recording/event-record';
import { EventRegister } from './recording/event-register';
import { fingerprintOf, fingerprintsOf } from './recording/fingerprint';
import { Payloads } from './recording/payloads';
import { Questions } from './recording/questions';
import { BrokerPeriod, RecordedEvent } from './recording/recorded-event';
import { deathOf, identify } from './routing/identify';
import { MockConsumers } from './routing/mock-consumers';
import { Router } from './routing/router';

const OUTSIDER: Party = { role: undefined, service: undefined };

/** How long a reset waits for consumers to finish with the events that they hold. */
const DRAIN_LIMIT = 1000;

/** What is known of a publish besides the event. */
interface Origin {
  readonly sender: Party;
  /** What a mock was serving. */
  readonly cause: Message | undefined;
  readonly answers: Message | undefined;
}

export interface SwitchboardParts {
  readonly trace: Trace;
  readonly faults: FaultPlan;
  readonly options: BrokerOptions;
  readonly settings: AdapterSettings;
  readonly createAdapter: (host: AdapterHost<BrokerEvent>) => Adapter;
}

/** Records what the taps report, and decides what goes on. Nothing here depends on the protocol. */
export class Switchboard implements AdapterHost<BrokerEvent> {
  readonly adapter: Adapter;
  readonly payloads: Payloads;
  readonly names: EventNames;
  readonly consumers: Set<LocalConsumer>;
  readonly problems = new Set<string>();
  readonly #register: EventRegister;
  readonly #questions: Questions;
  readonly #mocks: MockConsumers;
  readonly #router: Router;
  readonly #faultySenders = new FaultySenders();
  #period: BrokerPeriod;
  #isStopping = false;
  /** The trace's era after our last reset. */
  #era: Era | undefined;

  constructor({ trace, faults, options, settings, createAdapter }: SwitchboardParts) {
    this.adapter = createAdapter(this);
    this.payloads = new Payloads(options, this.adapter);
    this.names = new EventNames(this.adapter, this.payloads, settings.hasOutsiders);
    trace.vocabulary.brokers.add(this.names);
    this.#register = new EventRegister(settings.hasOutsiders);
    this.#questions = new Questions(this.payloads);
    this.#mocks = new MockConsumers(this.adapter, this.payloads, (problem) => this.noteProblem(problem));
    this.consumers = this.#mocks.all;
    this.#router = new Router(this.adapter, this.#mocks);
    this.#period = new BrokerPeriod(trace, faults);
  }

  published(sender: Party, event: BrokerEvent, lane?: Lane<BrokerEvent, Passage>, cause?: Message): Message {
    const { trace, faults, isOver } = this.#period;
    const { payloads } = this;
    const origin = this.#originOf(sender, event, cause);
    const draft = faults.isSabotaged ? trace.recorder.draft(this.#recordOf(origin, event)) : undefined;
    if (!draft || isOver || trace.eras.of(draft).isOver) return this.#publish(origin, event, lane);
    const sabotage = faults.sabotage(draft);
    const changed = sabotage ? altered(event, sabotage, { payloads, faults, draft }) : event;
    return this.#faultySenders.publish(
      { draft, event: changed, lane, publish: (sent, way) => this.#publish(origin, sent, way) },
      sabotage,
    );
  }

  publishedAlready(sender: Party, event: BrokerEvent): void {
    let isPassed = false;
    const pass = ({ topic, payload }: BrokerEvent): boolean =>
      (isPassed = topic === event.topic && payload === event.payload);
    this.published(sender, event, { pass, inject: () => false, withhold: () => {} });
    if (isPassed) return;
    this.adapter.sent(event, fingerprintOf(event), false);
    this.disown(event);
  }

  #publish(origin: Origin, event: BrokerEvent, lane?: Lane<BrokerEvent, Passage>): Message {
    const { trace, faults, isOver } = this.#period;
    const record = this.#recordOf(origin, event);
    const era = trace.eras.of(record);
    const isLate = era.isOver;
    if (!origin.answers) this.names.published(event.topic, origin.sender.role);
    // If only the trace was reset, the services are meant to carry on. So they are for a test that is still judged.
    if (isOver || (isLate && this.#era?.isOver === false && !era.ending)) {
      lane?.withhold();
      const meantFor = this.#receiversOf(event, trace.recorder.draft(record));
      const withheld = {
        ...record,
        meantFor,
        outcome: 'dropped',
        note: 'the broker was reset or stopped',
      } as const;
      const home = isLate ? era : this.#isStopping ? undefined : trace.eras.lastInUse;
      return home ? trace.recorder.record(withheld, home) : trace.recorder.draft(withheld);
    }
    const draft = faults.isIdle || isLate ? undefined : trace.recorder.draft(record);
    const treatment = draft && faults.treat(draft, (pattern) => !namesReceiver(pattern));
    if (draft && treatment) return this.#mistreat(record, draft, event, treatment, lane);
    const recorded = this.#record(record, event);
    this.#send(recorded, event, () => lane?.pass(event, recorded));
    recorded.arrive();
    return recorded.message;
  }

  delivered(arrival: Arrival<BrokerEvent>, lane: Lane<BrokerEvent, Receipt>): void {
    const { event, receiver, inboxes } = arrival;
    const known = identify(arrival, this.#router, this.#register);
    if (known === 'forgotten' || (!known && this.adapter.isLeftOver?.(event))) return lane.withhold();
    const recorded = known ?? this.#fromOutside(arrival);

    const inbox =
      inboxes.length > 1 ? (inboxes.find((one) => one.waiting.has(recorded)) ?? inboxes[0]) : inboxes[0];
    if (inbox && !recorded.inboxes.includes(inbox)) recorded.inboxes.push(inbox);
    recorded.depart();
    inbox?.withdraw(recorded);
    if (recorded.period.isOver) {
      lane.withhold();
      return recorded.arrive();
    }
    const { message } = recorded;
    const replyTo = event.headers['reply-to'];
    if (typeof replyTo === 'string' && replyTo !== message.headers['reply-to']) {
      const answerAt = this.#questions.alias(message, replyTo);
      if (answerAt !== undefined) this.adapter.alias?.(replyTo, answerAt);
    }
    const onReturn = (isRequeued: boolean): void =>
      inbox && this.#router[isRequeued ? 'requeue' : 'reject'](recorded, event, inbox);
    handOver(
      { recorded, event, receiver, lane, deadLettered: deathOf(event, message), onReturn },
      this.payloads,
    );
  }

  async deliveredToMock(arrival: Arrival<BrokerEvent>, queue: string): Promise<boolean | undefined> {
    const {
      event,
      inboxes: [inbox],
    } = arrival;
    const recorded = identify(arrival, this.#router, this.#register);
    if (recorded === undefined || inbox === undefined) return undefined;
    if (recorded === 'forgotten') return true;
    if (!recorded.inboxes.includes(inbox)) recorded.inboxes.push(inbox);
    recorded.depart();
    inbox.withdraw(recorded);
    const isTaken =
      recorded.period.isOver ||
      (await this.#mocks.verdictOn(recorded, arrival, queue, deathOf(event, recorded.message)));
    if (!isTaken) this.#router.reject(recorded, event, inbox);
    recorded.arrive();
    return isTaken;
  }

  mockedQueues(): Map<string, Party> {
    return this.#mocks.queues();
  }

  disown(event: BrokerEvent): void {
    const { trace, faults } = this.#period;
    const never = new BrokerPeriod(trace, faults);
    never.close();
    const draft = trace.recorder.draft(eventRecord(OUTSIDER, event, this.payloads));
    const recorded = new RecordedEvent(draft, fingerprintOf(event), never);
    for (const inbox of this.adapter.route(event)) inbox.expect(recorded);
  }

  recall(event: BrokerEvent, orSeen?: boolean): 'current' | 'forgotten' | undefined {
    return this.#register.recall(fingerprintsOf(event), orSeen);
  }

  holdUp(work: Promise<unknown>): void {
    void this.#period.trace.recorder.whileHeldUp(work);
  }

  /** For a mock's stub that was never used: a sentence on where events of that name went instead. */
  passedBy(party: Party, name: string): string | undefined {
    return this.#mocks.passedBy(party, name);
  }

  refuse(error: Error): void {
    this.noteProblem(error.message);
    this.#period.trace.feed.interrupt(error);
  }

  noteProblem(problem: string): void {
    this.problems.add(problem);
  }

  /** From now on, whatever is published or delivered is withheld, and stays out of the trace. */
  endPeriod(isStopping = false): void {
    this.#isStopping = isStopping;
    this.#period.close();
    for (const consumer of this.consumers) consumer.abandon();
  }

  /** Consumers publish before they acknowledge, and what they publish belongs to the period that has ended. */
  async drain(): Promise<void> {
    const deadline = clock.now() + DRAIN_LIMIT;
    do await clock.sleep(1);
    while (this.#period.eventsInFlight > 0 && clock.now() < deadline);
    await clock.nextTurn();
  }

  beginPeriod(): void {
    this.#register.forget();
    this.#faultySenders.forget();
    this.#questions.forget();
    this.#mocks.forget();
    this.adapter.endPeriod?.();
    for (const { lapsed, givenUp } of this.adapter.inboxes())
      for (const shelf of [lapsed, givenUp]) shelf.clear();
    const { trace, faults } = this.#period;
    this.#period = new BrokerPeriod(trace, faults);
    this.#era = trace.era;
  }

  /** The event is in flight until its `arrive`. */
  #record(record: MessageRecord, event: BrokerEvent): RecordedEvent {
    const { trace, isOver } = this.#period;
    const message = isOver ? trace.recorder.draft(record) : trace.recorder.record(record);
    const recorded = new RecordedEvent(message, fingerprintOf(event), this.#period);
    this.#questions.add(message, event);
    recorded.depart();
    return recorded;
  }

  #mistreat(
    record: MessageRecord,
    draft: Message,
    original: BrokerEvent,
    treatment: Treatment,
    lane: Lane<BrokerEvent, Passage> | undefined,
  ): Message {
    const { misroute, injected, drops, waits, copies } = treatment;
    const changed = altered(original, treatment, {
      payloads: this.payloads,
      faults: this.#period.faults,
      draft,
    });
    const event = { ...changed, topic: misroute ?? changed.topic };
    const note = misroute === undefined ? undefined : `sent to ${misroute}`;
    const meantFor =
      drops || waits || misroute !== undefined ? this.#receiversOf(original, draft) : undefined;
    const recorded = this.#record(
      {
        ...record,
        operation: draft.operation,
        url: event.topic,
        raw: event.payload,
        injected,
        note,
        meantFor,
      },
      event,
    );
    if (changed !== original || misroute !== undefined) noteOriginal(recorded.message, draft);
    const proceed = (goesOn: boolean): void => {
      if (drops || !goesOn || recorded.period.isOver) recorded.drop();
      else {
        // Of those that share a queue, only one will turn out to be the receiver.
        if (waits && misroute === undefined)
          recorded.period.trace.recorder.update(recorded.message, { meantFor: [] });
        this.#send(recorded, event, () => lane?.[waits ? 'inject' : 'pass'](event, recorded));
        for (let copy = 0; copy < copies; copy++)
          this.#send(recorded, event, () => lane?.inject(event, recorded));
      }
      recorded.arrive();
    };
    // The publisher is not kept waiting: to it, the broker has the event.
    if (drops || waits) lane?.withhold();
    const begun = treatment.begin(recorded.message);
    if (waits) void begun.then(proceed);
    else proceed(true);
    return recorded.message;
  }

  /** Sends by the publisher's own connection, which keeps its events in order; if that has ended, by ours. */
  #send(recorded: RecordedEvent, event: BrokerEvent, byPublisher: () => boolean | undefined): void {
    this.#register.add(recorded);
    this.#router.enter(recorded, event);
    this.adapter.sent(event, recorded.fingerprint, recorded.isAwaited);
    if (!byPublisher()) this.adapter.send(event).catch((error: unknown) => recorded.fail(messageOf(error)));
  }

  /** Who would get the event if it went on now. */
  #receiversOf(event: BrokerEvent, draft: Message): Receiver[] {
    const parties = [
      ...[...this.adapter.route(event)].flatMap(({ consumers }) => consumers),
      ...this.#mocks.takers(draft, event).map(({ party }) => party),
    ];
    const receivers = parties.map(({ role, service }) => ({ to: role, toService: service }));
    return [...new Map(receivers.map((one) => [`${one.to}\n${one.toService}`, one])).values()];
  }

  #recordOf({ sender, cause, answers }: Origin, event: BrokerEvent): MessageRecord {
    const record = eventRecord(sender, event, this.payloads, cause);
    return answers ? { ...record, answers, operation: undefined } : record;
  }

  #originOf(sender: Party, event: BrokerEvent, cause?: Message, address?: string): Origin {
    const isRouted = (): boolean =>
      [...this.adapter.route(event)].length > 0 ||
      [...this.adapter.inboxes()].some((inbox) => inbox.hasUnseenWays);
    const request = this.#questions.answeredBy(event, sender, cause, isRouted, address);
    return {
      sender,
      cause,
      answers: request && this.#period.trace.recorder.holds(request) ? request : undefined,
    };
  }

  /** We first see such an event when it is delivered. */
  #fromOutside({ event, inboxes }: Arrival<BrokerEvent>): RecordedEvent {
    const address = event.exchange === '' ? inboxes[0]?.name : undefined;
    const origin = this.#originOf(OUTSIDER, event, undefined, address);
    const recorded = this.#record(this.#recordOf(origin, event), event);
    this.#register.add(recorded, true);
    this.#router.enter(recorded, event);
    for (const inbox of recorded.inboxes) inbox.doubt();
    queueMicrotask(() => recorded.arrive());
    return recorded;
  }
}
