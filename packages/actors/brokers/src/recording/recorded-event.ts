import { Period, type Delivery, type Message, type Outcome, type Trace } from '@rehearsal/core';
import type { FaultPlan } from '@rehearsal/faults';
import { clock } from '@rehearsal/support';
import type { Party, Passage } from '../broker-event';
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

const NO_DELIVERIES: readonly Delivery[] = Object.freeze([]);

/** One publish: keeps its message's outcome and deliveries, and whether it is in flight, up to date. */
export class RecordedEvent implements Passage {
  /** For its note once it has landed: where it went out of our sight. */
  lastSeen: string | undefined;
  #inboxes: Keeper[] | undefined;
  #deliveries = NO_DELIVERIES;
  #verdict: Outcome | undefined;
  #journeys = 0;
  #unanswered = 0;
  #isInFlight = false;
  #remarks: string | undefined;
  #failure: string | undefined;
  #whereabouts: string | undefined;

  constructor(
    readonly message: Message,
    readonly fingerprint: Fingerprint,
    readonly period: BrokerPeriod,
  ) {
    this.#remarks = message.note;
  }

  /** Those that expect it or have had it. */
  get inboxes(): Keeper[] {
    return (this.#inboxes ??= []);
  }

  /** Whether every inbox that it has gone to has a consumer. */
  get isAwaited(): boolean {
    return this.inboxes.every(({ isAttended }) => isAttended);
  }

  get hasReachedMock(): boolean {
    return this.#deliveries.some(({ mocked }) => mocked);
  }

  /** It is on its way to somebody, until `arrive`. */
  depart(): void {
    this.#journeys++;
    this.#refresh();
  }

  arrive(): void {
    this.#journeys--;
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
    this.#verdict = this.#failure = undefined;
    this.period.trace.recorder.update(this.message, { note: this.#note });
    this.depart();
  }

  fail(reason: string): void {
    this.#verdict = 'failed';
    this.#failure ??= reason;
    this.period.trace.recorder.update(this.message, { note: this.#note });
    for (const inbox of this.inboxes) inbox.withdraw(this);
    this.#refresh();
  }

  annotate(injected: readonly string[], remark: string): void {
    const { message } = this;
    this.#remarks = this.#remarks === undefined ? remark : `${this.#remarks}; ${remark}`;
    this.period.trace.recorder.update(message, {
      note: this.#note,
      injected: [...message.injected, ...injected],
    });
  }

  /** Says in its note where it waits, until this is called without a place. */
  locate(whereabouts?: string): void {
    if (whereabouts === this.#whereabouts) return;
    this.#whereabouts = whereabouts;
    this.period.trace.recorder.update(this.message, { note: this.#note });
  }

  get #note(): string {
    return [this.#remarks, this.#failure, this.#whereabouts].filter((part) => part !== undefined).join('; ');
  }

  /** Lists a delivery, which is in flight until the function that is returned has its outcome. That may change later. */
  handTo(
    { role, service, mocked, group }: Party,
    way: Pick<Delivery, 'deadLettered'> & { readonly releasedAt?: number | undefined } = {},
  ): (outcome: Outcome) => void {
    const { releasedAt, deadLettered } = way;
    const index = this.#deliveries.length;
    this.lastSeen = undefined;
    const delivery: Delivery = {
      to: role,
      toService: service,
      ...(group !== undefined && { group }),
      ...(mocked && { mocked }),
      outcome: 'pending',
      time: clock.now(),
      ...(deadLettered && { deadLettered }),
      ...(releasedAt !== undefined && { releasedAt }),
    };
    this.#deliveries = [...this.#deliveries, delivery];
    this.#unanswered++;
    this.period.unansweredDeliveries++;
    this.#refresh();
    return (outcome) => {
      const isFirst = this.#deliveries[index] === delivery;
      this.#deliveries = this.#deliveries.with(index, { ...delivery, outcome });
      this.#unanswered -= Number(isFirst);
      this.period.unansweredDeliveries -= Number(isFirst);
      this.#refresh();
    };
  }

  #refresh(): void {
    const { message, period } = this;
    const wasInFlight = this.#isInFlight;
    const deliveries = this.#deliveries;
    this.#isInFlight = this.#journeys + this.#unanswered > 0;
    period.eventsInFlight += Number(this.#isInFlight) - Number(wasInFlight);
    if (this.#isInFlight && !wasInFlight) {
      period.trace.recorder.launch(message);
      this.locate();
    }
    const outcome = this.#verdict ?? (this.#isInFlight ? 'pending' : outcomeOf(deliveries));
    const isNews =
      outcome !== message.outcome || (deliveries.length > 0 && deliveries !== message.deliveries);
    if (isNews) period.trace.recorder.update(message, { outcome, deliveries });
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
