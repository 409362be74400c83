import type { Delivery, Message, Outcome, Trace } from '@rehearsal/core';
import type { FaultPlan } from '@rehearsal/faults';
import { clock } from '@rehearsal/support';
import type { Party, Passage } from '../adapter';
import type { Fingerprint } from './fingerprint';
import type { Inbox } from './inbox';

/** The time between two resets. */
export interface Epoch {
  readonly trace: Trace;
  readonly faults: FaultPlan;
  isOver: boolean;
  eventsInFlight: number;
}

/** A consumer that rejects an event and takes it the second time has taken it. */
function outcomeOf(deliveries: readonly Delivery[]): Outcome {
  const latest = new Map(deliveries.map(({ to, toService, outcome }) => [toService ?? to, outcome]));
  const outcomes = new Set(latest.values());
  if (outcomes.has('rejected')) return 'rejected';
  if (outcomes.has('failed')) return 'failed';
  if (outcomes.size > 1) outcomes.delete('dropped');
  const [only] = outcomes;
  return only !== undefined && outcomes.size === 1 ? only : 'delivered';
}

/** One publish: keeps its message's outcome and deliveries, and whether it is in flight, up to date. */
export class RecordedEvent implements Passage {
  /** Those that expect it or have had it. */
  readonly inboxes: Inbox[] = [];
  #deliveries: readonly Delivery[] = [];
  #verdict: Outcome | undefined;
  #journeys = 0;
  #unanswered = 0;
  #isInFlight = false;

  constructor(
    readonly message: Message,
    readonly fingerprint: Fingerprint,
    readonly epoch: Epoch,
  ) {}

  /** It is on its way to somebody, until `arrive`. */
  depart(): void {
    this.#journeys++;
    this.#refresh();
  }

  arrive(): void {
    this.#journeys--;
    this.#refresh();
    if (this.#journeys > 0 || this.#verdict !== undefined || this.epoch.isOver) return;
    this.epoch.faults.notePassed(this.message);
  }

  drop(): void {
    this.#verdict = 'dropped';
    this.#refresh();
  }

  fail(reason: string): void {
    this.#verdict = 'failed';
    this.annotate([], reason);
    for (const inbox of this.inboxes) inbox.withdraw(this);
    this.#refresh();
  }

  annotate(injected: readonly string[], remark: string): void {
    const { message } = this;
    const note = message.note === undefined ? remark : `${message.note}; ${remark}`;
    this.epoch.trace.update(message, { note, injected: [...message.injected, ...injected] });
  }

  /** Lists a delivery, which is in flight until the function that is returned has its outcome. */
  handTo({ role, service, mocked }: Party, releasedAt?: number): (outcome: Outcome) => void {
    const index = this.#deliveries.length;
    const delivery: Delivery = {
      to: role,
      toService: service,
      ...(mocked && { mocked }),
      outcome: 'pending',
      time: clock.now(),
      ...(releasedAt !== undefined && { releasedAt }),
    };
    this.#deliveries = [...this.#deliveries, delivery];
    this.#unanswered++;
    this.#refresh();
    return (outcome) => {
      this.#deliveries = this.#deliveries.with(index, { ...delivery, outcome });
      this.#unanswered--;
      this.#refresh();
    };
  }

  #refresh(): void {
    const { message, epoch } = this;
    const wasInFlight = this.#isInFlight;
    const deliveries = this.#deliveries;
    this.#isInFlight = this.#journeys + this.#unanswered > 0;
    epoch.eventsInFlight += Number(this.#isInFlight) - Number(wasInFlight);
    if (this.#isInFlight && !wasInFlight) epoch.trace.launch(message);
    const outcome = this.#verdict ?? (this.#isInFlight ? 'pending' : outcomeOf(deliveries));
    const isNews =
      outcome !== message.outcome || (deliveries.length > 0 && deliveries !== message.deliveries);
    if (isNews) epoch.trace.update(message, { outcome, deliveries });
    if (!wasInFlight || this.#isInFlight) return;
    message.changeFate({ strandedIn: this.inboxes.find((inbox) => inbox.strands(this))?.name ?? null });
    epoch.trace.land(message);
  }
}
