import { namesReceiver, type Message, type MessageRecord, type Receiver } from '@rehearsal/core';
import type { Treatment } from '@rehearsal/faults';
import { messageOf } from '@rehearsal/support';
import type { Arrival, Lane } from '../adapter';
import { misrouted, type BrokerEvent, type Party } from '../broker-event';
import { noteOriginal } from '../contracts/originals';
import { altered } from '../event-faults';
import { FaultySenders } from '../faulty-senders';
import { eventRecord } from '../recording/event-record';
import { fingerprintOf, type Fingerprint } from '../recording/fingerprint';
import { BrokerPeriod, RecordedEvent } from '../recording/recorded-event';
import type { Periods } from './periods';
import type { SharedParts } from './shared-parts';

const OUTSIDER: Party = { role: undefined, service: undefined };

/** A record in a partition is known by its offset, whatever it says. */
const NO_FINGERPRINT: Fingerprint = { content: '', ids: '', headers: {} };

/** What is known of a publish besides the event. */
interface Origin {
  readonly sender: Party;
  /** What a mock was serving. */
  readonly cause: Message | undefined;
  readonly answers: Message | undefined;
}

/** An event's way into the broker: it is recorded, faults strike it, and it is sent on. */
export class Publications {
  readonly #faultySenders = new FaultySenders();

  constructor(
    private readonly parts: SharedParts,
    private readonly periods: Periods,
  ) {}

  published(
    sender: Party,
    event: BrokerEvent,
    lane?: Lane<BrokerEvent, RecordedEvent>,
    cause?: Message,
  ): Message {
    const { trace, faults, isOver } = this.periods.current;
    const { payloads } = this.parts;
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
    this.parts.adapter.sent(event, fingerprintOf(event), false);
    this.disown(event);
  }

  /** We first see such an event when it is delivered. */
  fromOutside({ event, inboxes }: Pick<Arrival<BrokerEvent>, 'event' | 'inboxes'>): RecordedEvent {
    const address = event.exchange === '' ? inboxes[0]?.name : undefined;
    const origin = this.#originOf(OUTSIDER, event, undefined, address);
    const recorded = this.#record(this.#recordOf(origin, event), event);
    if (this.parts.adapter.hasPartitions) this.offerToMocks(recorded, event);
    else {
      this.parts.register.add(recorded, true);
      this.parts.router.enter(recorded, event);
    }
    for (const inbox of recorded.inboxes) inbox.doubt();
    queueMicrotask(() => recorded.arrive());
    return recorded;
  }

  offerToMocks(recorded: RecordedEvent, event: BrokerEvent): void {
    const { mocks } = this.parts;
    const { message, period } = recorded;
    if (mocks.all.size > 0 && !period.isOver && period.trace.eras.ofMessage(message))
      mocks.offer(mocks.takers(message, event), recorded, event);
  }

  disown(event: BrokerEvent): void {
    const { trace, faults } = this.periods.current;
    const never = new BrokerPeriod(trace, faults);
    never.close();
    const draft = trace.recorder.draft(eventRecord(OUTSIDER, event, this.parts.payloads));
    const recorded = new RecordedEvent(draft, fingerprintOf(event), never);
    for (const inbox of this.parts.adapter.route(event)) inbox.expect(recorded);
  }

  forget(): void {
    this.#faultySenders.forget();
  }

  #publish(origin: Origin, event: BrokerEvent, lane?: Lane<BrokerEvent, RecordedEvent>): Message {
    const { trace, faults, isOver } = this.periods.current;
    const record = this.#recordOf(origin, event);
    const era = trace.eras.of(record);
    const isLate = era.isOver;
    if (!origin.answers) this.parts.names.published(event.topic, origin.sender.role);
    // If only the trace was reset, the services are meant to carry on. So they are for a test that is still judged.
    if (isOver || (isLate && this.periods.era?.isOver === false && !era.ending)) {
      lane?.withhold();
      const meantFor = this.#receiversOf(event, trace.recorder.draft(record));
      const withheld = {
        ...record,
        meantFor,
        outcome: 'dropped',
        note: 'the broker was reset or stopped',
      } as const;
      const home = isLate ? era : this.periods.isStopping ? undefined : trace.eras.lastInUse;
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

  /** The event is in flight until its `arrive`. */
  #record(record: MessageRecord, event: BrokerEvent): RecordedEvent {
    const { trace, isOver } = this.periods.current;
    const message = isOver ? trace.recorder.draft(record) : trace.recorder.record(record);
    const fingerprint = this.parts.adapter.hasPartitions ? NO_FINGERPRINT : fingerprintOf(event);
    const recorded = new RecordedEvent(message, fingerprint, this.periods.current);
    this.parts.questions.add(message, event);
    recorded.depart();
    return recorded;
  }

  #mistreat(
    record: MessageRecord,
    draft: Message,
    original: BrokerEvent,
    treatment: Treatment,
    lane: Lane<BrokerEvent, RecordedEvent> | undefined,
  ): Message {
    const { misroute, injected, drops, waits, copies } = treatment;
    const changed = altered(original, treatment, {
      payloads: this.parts.payloads,
      faults: this.periods.current.faults,
      draft,
    });
    const event = misrouted(changed, misroute);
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
    const { adapter, register, router } = this.parts;
    if (!adapter.hasPartitions) {
      register.add(recorded);
      router.enter(recorded, event);
      adapter.sent(event, recorded.fingerprint, recorded.isAwaited);
    }
    if (!byPublisher())
      adapter.send(event, recorded).catch((error: unknown) => recorded.fail(messageOf(error)));
  }

  /** Who would get the event if it went on now. */
  #receiversOf(event: BrokerEvent, draft: Message): Receiver[] {
    const parties = [
      ...[...this.parts.adapter.route(event)].flatMap(({ consumers }) => consumers),
      ...this.parts.mocks.takers(draft, event).map(({ party }) => party),
    ];
    const receivers = parties.map(({ role, service, group }) => ({
      to: role,
      toService: service,
      ...(group !== undefined && { group }),
    }));
    return [...new Map(receivers.map((one) => [`${one.to}\n${one.toService}\n${one.group}`, one])).values()];
  }

  #recordOf({ sender, cause, answers }: Origin, event: BrokerEvent): MessageRecord {
    const record = eventRecord(sender, event, this.parts.payloads, cause);
    return answers ? { ...record, answers, operation: undefined } : record;
  }

  #originOf(sender: Party, event: BrokerEvent, cause?: Message, address?: string): Origin {
    const isRouted = (): boolean =>
      [...this.parts.adapter.route(event)].length > 0 ||
      [...this.parts.adapter.inboxes()].some((inbox) => inbox.hasUnseenWays);
    const request = this.parts.questions.answeredBy(event, sender, cause, isRouted, address);
    return {
      sender,
      cause,
      answers: request && this.periods.current.trace.recorder.holds(request) ? request : undefined,
    };
  }
}
