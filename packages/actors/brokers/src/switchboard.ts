import type { Era, Message, MessageRecord, Receiver, Trace } from '@rehearsal/core';
import type { FaultPlan, Treatment } from '@rehearsal/faults';
import { clock, messageOf } from '@rehearsal/support';
import type { Adapter, AdapterHost, AdapterSettings, Arrival, Lane, Receipt } from './adapter';
import type { BrokerEvent, Party, Passage } from './broker-event';
import type { BrokerOptions } from './broker-options';
import { altered, namesReceiver } from './event-faults';
import { FaultySenders } from './faulty-senders';
import { handOver } from './hand-over';
import { EventNames } from './recording/event-names';
import { eventRecord } from './recording/event-record';
import { EventRegister } from './recording/event-register';
import { fingerprintOf } from './recording/fingerprint';
import { Payloads } from './recording/payloads';
import { BrokerPeriod, RecordedEvent } from './recording/recorded-event';

const OUTSIDER: Party = { role: undefined, service: undefined };

/** How long a reset waits for consumers to finish with the events that they hold. */
const DRAIN_LIMIT = 1000;

/** A consumer in this process. It has no subscription at the broker, so it takes nothing from real ones. */
export interface LocalConsumer {
  readonly party: Party;
  takes(message: Message): boolean;
  /** Resolves to whether it acknowledges the event, and never rejects. */
  consume(message: Message, event: BrokerEvent): Promise<boolean>;
  /** At a reset or a stop: what it was going to do is no longer wanted. */
  abandon(): void;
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
  readonly consumers = new Set<LocalConsumer>();
  readonly problems = new Set<string>();
  readonly #register: EventRegister;
  readonly #faultySenders = new FaultySenders();
  #period: BrokerPeriod;
  #isStopping = false;
  /** The trace's era after our last reset. */
  #era: Era | undefined;

  constructor({ trace, faults, options, settings, createAdapter }: SwitchboardParts) {
    this.adapter = createAdapter(this);
    this.payloads = new Payloads(options, (filter, topic) => this.adapter.matches(filter, topic));
    this.names = new EventNames(this.adapter, options, settings.hasOutsiders);
    trace.vocabulary.brokers.add(this.names);
    this.#register = new EventRegister(settings.hasOutsiders);
    this.#period = new BrokerPeriod(trace, faults);
  }

  published(sender: Party, event: BrokerEvent, lane?: Lane<BrokerEvent, Passage>, cause?: Message): Message {
    const { trace, faults, isOver } = this.#period;
    const { payloads } = this;
    const draft = faults.isSabotaged
      ? trace.recorder.draft(eventRecord(sender, event, payloads, cause))
      : undefined;
    if (!draft || isOver || trace.eras.of(draft).isOver) return this.#publish(sender, event, lane, cause);
    const sabotage = faults.sabotage(draft);
    const changed = sabotage ? altered(event, sabotage, { payloads, faults, draft }) : event;
    return this.#faultySenders.publish(
      { draft, event: changed, lane, publish: (sent, way) => this.#publish(sender, sent, way, cause) },
      sabotage,
    );
  }

  #publish(sender: Party, event: BrokerEvent, lane?: Lane<BrokerEvent, Passage>, cause?: Message): Message {
    const { trace, faults, isOver } = this.#period;
    const record = eventRecord(sender, event, this.payloads, cause);
    const era = trace.eras.of(record);
    const isLate = era.isOver;
    this.names.published(event.topic, sender.role);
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
    const fingerprint = fingerprintOf(event);
    const expected = inboxes.map((inbox) => inbox.find(fingerprint)).find((one) => one !== undefined);
    const recorded = expected ?? this.#register.find(fingerprint, arrival) ?? this.#fromOutside(event);
    if (recorded === 'forgotten') return lane.withhold();

    const inbox = inboxes.find((one) => one.find(fingerprint) === recorded) ?? inboxes[0];
    if (inbox && !recorded.inboxes.includes(inbox)) recorded.inboxes.push(inbox);
    recorded.depart();
    inbox?.withdraw(recorded);
    if (!recorded.period.isOver) return handOver({ recorded, event, receiver, lane, inbox }, this.payloads);
    lane.withhold();
    recorded.arrive();
  }

  disown(event: BrokerEvent): void {
    const record = eventRecord(OUTSIDER, event, this.payloads);
    const recorded = new RecordedEvent(
      this.#period.trace.recorder.draft(record),
      fingerprintOf(event),
      this.#period,
    );
    this.#expect(recorded, event);
    this.#register.add(recorded);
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
    const { trace, faults } = this.#period;
    this.#period = new BrokerPeriod(trace, faults);
    this.#era = trace.era;
  }

  /** The event is in flight until its `arrive`. */
  #record(record: MessageRecord, event: BrokerEvent): RecordedEvent {
    const { trace, isOver } = this.#period;
    const message = isOver ? trace.recorder.draft(record) : trace.recorder.record(record);
    const recorded = new RecordedEvent(message, fingerprintOf(event), this.#period);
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
      { ...record, url: event.topic, raw: event.payload, injected, note, meantFor },
      event,
    );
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
    this.#expect(recorded, event);
    this.#register.add(recorded);
    if (!byPublisher()) this.adapter.send(event).catch((error: unknown) => recorded.fail(messageOf(error)));
    this.#offerLocally(recorded, event);
  }

  /** Who would get the event if it went on now. */
  #receiversOf(event: BrokerEvent, draft: Message): Receiver[] {
    const parties = [
      ...[...this.adapter.route(event)].flatMap(({ consumers }) => consumers),
      ...[...this.consumers].filter((consumer) => consumer.takes(draft)).map(({ party }) => party),
    ];
    return [...new Set(parties)].map(({ role, service }) => ({ to: role, toService: service }));
  }

  #expect(recorded: RecordedEvent, event: BrokerEvent): void {
    for (const inbox of this.adapter.route(event)) inbox.expect(recorded);
  }

  /** We first see such an event when it is delivered. */
  #fromOutside(event: BrokerEvent): RecordedEvent {
    const recorded = this.#record(eventRecord(OUTSIDER, event, this.payloads), event);
    this.#expect(recorded, event);
    for (const inbox of recorded.inboxes) inbox.doubt();
    this.#register.add(recorded, true);
    this.#offerLocally(recorded, event);
    void Promise.resolve().then(() => recorded.arrive());
    return recorded;
  }

  #offerLocally(recorded: RecordedEvent, event: BrokerEvent): void {
    const { message, period } = recorded;
    for (const consumer of this.consumers) {
      if (!period.trace.eras.ofMessage(message) || !consumer.takes(message)) continue;
      const pass = (given: BrokerEvent, receipt: Receipt): boolean => {
        const seen =
          given === event
            ? message
            : period.trace.recorder.draft({ ...message.toRecord(), raw: given.payload });
        // The event's own sending comes first, and a mock that answers itself must let timers run.
        void clock
          .nextTurn()
          .then(() => period.isOver || consumer.consume(seen, given))
          .then((isTaken) => receipt(isTaken ? 'acknowledged' : 'rejected'));
        return true;
      };
      const lane = { pass, inject: pass, withhold: () => {} };
      recorded.depart();
      handOver({ recorded, event, receiver: consumer.party, lane, inbox: undefined }, this.payloads);
    }
  }
}
