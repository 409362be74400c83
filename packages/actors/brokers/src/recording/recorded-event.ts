import { Period, type Delivery, type Message, type Outcome, type Trace } from '@rehearsal/core';
import type { FaultPlan } from '@rehearsal/faults';
import type { Party, Passage } from '../broker-event';
import { Consignment, type Way } from './consignment';
import type { Fingerprint } from './fingerprint';

/** The time between two resets of a broker. It is over from when a reset begins. */
export class BrokerPeriod extends Period {
  eventsInFlight = 0;
  unansweredDeliveries = 0;

  constructor(
    readonly trace: Trace,
    readonly faults: FaultPlan,
  ) {
    super();
  }
}

/** What an event needs of an inbox that it is in. */
interface Keeper {
  readonly name: string;
  readonly consumers: readonly Party[];
  readonly isAttended: boolean;
  strands(event: RecordedEvent): boolean;
  withdraw(event: RecordedEvent): void;
  doubt(): void;
}

/** A consumer that rejects an event and takes it the second time has taken it. */
function outcomeOf(deliveries: readonly Delivery[]): Outcome {
  if (deliveries.length <= 1) return deliveries[0]?.outcome ?? 'delivered';
  // Of a group's members, the last to get a record speaks for all.
  const latest = new Map(
    deliveries.map(({ to, toService, group, outcome }) => [
      group === undefined ? (toService ?? to) : `\n${group}`,
      outcome,
    ]),
  );
  const outcomes = new Set(latest.values());
  if (outcomes.has('rejected')) return 'rejected';
  if (outcomes.has('failed')) return 'failed';
  if (outcomes.size > 1) outcomes.delete('dropped');
  const [only] = outcomes;
  return only !== undefined && outcomes.size === 1 ? only : 'delivered';
}

/** The parts of a message's note. */
interface Notes {
  remarks: string | undefined;
  failure?: string | undefined;
  whereabouts?: string | undefined;
}

/** One publish: keeps its message's outcome and deliveries, and whether it is in flight, up to date. */
export class RecordedEvent implements Passage {
  /** For its note once it has landed: where it went out of our sight. */
  lastSeen: string | undefined;
  #inboxes: Keeper[] | undefined;
  #verdict: Outcome | undefined;
  #journeys = 0;
  #unanswered = 0;
  #isInFlight = false;
  #notes: Notes | undefined;

  constructor(
    readonly message: Message,
    readonly fingerprint: Fingerprint,
    readonly period: BrokerPeriod,
  ) {}

  /** Those that expect it or have had it. */
  get inboxes(): Keeper[] {
    return (this.#inboxes ??= []);
  }

  /** Whether every inbox that it has gone to has a consumer. */
  get isAwaited(): boolean {
    return this.inboxes.every(({ isAttended }) => isAttended);
  }

  get hasReachedMock(): boolean {
    return this.message.deliveries.some(({ mocked }) => mocked);
  }

  /** It is on its way to somebody, until `arrive`. */
  depart(): void {
    if (this.#journeys++ <= 0) this.#refresh();
  }

  arrive(): void {
    if (--this.#journeys > 0) return;
    this.#refresh();
    if (this.#journeys > 0 || this.#verdict !== undefined || this.period.isOver) return;
    this.period.faults.notePassed(this.message);
  }

  drop(): void {
    this.#verdict = 'dropped';
    this.#refresh();
  }

  /** Its transaction was aborted. */
  abort(): void {
    this.#verdict ??= 'aborted';
    this.#refresh();
  }

  /** Of a record that is in the log twice, the message names the first. */
  place(partition: number, offset: number): void {
    if (this.message.offset === undefined)
      this.period.trace.recorder.update(this.message, { partition, offset });
  }

  /** Its producer sends it again after it has failed. It is in flight until its `arrive`. */
  retry(): void {
    this.#verdict = undefined;
    this.#note({ failure: undefined });
    this.depart();
  }

  fail(reason: string): void {
    this.#verdict = 'failed';
    this.#note({ failure: this.#notes?.failure ?? reason });
    for (const inbox of this.inboxes) inbox.withdraw(this);
    this.#refresh();
  }

  annotate(injected: readonly string[], remark: string): void {
    const { remarks } = this.#notes ?? { remarks: this.message.note };
    const all = [...this.message.injected, ...injected];
    this.#note({ remarks: remarks === undefined ? remark : `${remarks}; ${remark}` }, all);
  }

  /** Says in its note where it waits, until this is called without a place. */
  locate(whereabouts?: string): void {
    if (whereabouts !== this.#notes?.whereabouts) this.#note({ whereabouts });
  }

  /** Lists a delivery, which is in flight until the function that is returned has its outcome. That may change later. */
  handTo(receiver: Party, way?: Way): (outcome: Outcome) => void {
    const consignment = new Consignment(receiver, way);
    this.join(consignment);
    return (outcome) => this.conclude(consignment, outcome);
  }

  /** Lists a delivery, which is in flight until `conclude`. An event may be in a consignment only once. */
  join(consignment: Consignment): void {
    const { deliveries } = this.message;
    this.lastSeen = undefined;
    this.#unanswered++;
    this.period.unansweredDeliveries++;
    this.#refresh(
      deliveries.length === 0 ? consignment.alone('pending') : [...deliveries, consignment.pending],
    );
  }

  conclude(consignment: Consignment, outcome: Outcome): void {
    const { deliveries } = this.message;
    const index = consignment.indexIn(deliveries);
    const isFirst = deliveries[index] === consignment.pending;
    const alone = consignment.alone(outcome);
    this.#unanswered -= Number(isFirst);
    this.period.unansweredDeliveries -= Number(isFirst);
    this.#refresh(deliveries.length === 1 ? alone : deliveries.with(index, alone[0]));
  }

  #note(change: Partial<Notes>, injected?: readonly string[]): void {
    const { message, period } = this;
    this.#notes = { remarks: message.note, ...this.#notes, ...change };
    const { remarks, failure, whereabouts } = this.#notes;
    const note = [remarks, failure, whereabouts].filter((part) => part !== undefined).join('; ');
    period.trace.recorder.update(message, { note, injected });
  }

  #refresh(deliveries = this.message.deliveries): void {
    const { message, period } = this;
    const wasInFlight = this.#isInFlight;
    this.#isInFlight = this.#journeys + this.#unanswered > 0;
    period.eventsInFlight += Number(this.#isInFlight) - Number(wasInFlight);
    if (this.#isInFlight && !wasInFlight) {
      period.trace.recorder.launch(message);
      this.locate();
    }
    const outcome = this.#verdict ?? (this.#isInFlight ? 'pending' : outcomeOf(deliveries));
    if (outcome !== message.outcome || deliveries !== message.deliveries)
      period.trace.recorder.update(message, { outcome, deliveries });
    if (!wasInFlight || this.#isInFlight) return;
    const keeper = this.#inboxes?.find((inbox) => inbox.strands(this));
    if (keeper?.name !== message.strandedIn) message.changeFate({ strandedIn: keeper?.name ?? null });
    // A policy, which we cannot see, may make it a delay queue.
    this.locate(
      keeper?.consumers.length === 0 ? `it waits in "${keeper.name}", which nobody consumes` : this.lastSeen,
    );
    period.trace.recorder.land(message);
  }
}
