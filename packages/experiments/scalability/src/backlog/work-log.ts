import { hasArrived, roughOperation, type Message, type Trace } from '@rehearsal/core';
import { clock } from '@rehearsal/support';

/** A request until its reply, or an event until its consumers have finished with it. */
export interface Job {
  readonly start: number;
  end?: number | undefined;
  /** For an event that outlasted the load: the consumers that it was last seen to wait for. */
  debtors?: readonly (string | undefined)[];
  /** An event that ended with no consumer. */
  isUntaken?: boolean;
  /** For an event that is not done: whether a consumer has it, and owes only the acknowledgement. */
  isHandedOver?: boolean;
  /** The queue in which the event waits for a consumer to come. */
  queue?: string | undefined;
  /** The role whose last word on the event was to reject it. */
  rejectedBy?: string | undefined;
}

/** The messages of one sort from one sender, in the order in which they were sent. */
export interface Flow {
  readonly from: string | undefined;
  /** Undefined for events. */
  readonly to: string | undefined;
  readonly kind: 'request' | 'event';
  readonly jobs: Job[];
  /** The roles, other than mocks, that have had one of these events. */
  readonly consumers: Set<string>;
}

function sortOf(message: Message): string {
  const { kind, from, to, answers } = message;
  // An answer's own topic may be another each time.
  if (kind === 'event' && answers) return `${from} answer ${roughOperation(answers)}`;
  return `${from} ${kind === 'event' ? kind : to} ${roughOperation(message)}`;
}

function rejecterOf({ deliveries }: Message): string | undefined {
  const lastWords = new Map(deliveries.map((delivery) => [delivery.to, delivery]));
  return [...lastWords.values()].find(({ outcome, mocked }) => outcome === 'rejected' && !mocked)?.to;
}

interface Entry {
  readonly flow: Flow;
  readonly job: Job;
  flights: number;
}

/** Times all that passes the actors of a trace, also what a load has asked to be left out of it. */
export class WorkLog {
  readonly flows = new Map<string, Flow>();
  readonly stop: () => void;
  readonly #open = new Map<Message, Entry>();
  /** An event sets off again when it is fetched, or comes back from a queue for retries. */
  readonly #entries = new WeakMap<Message, Entry>();

  constructor(trace: Trace) {
    this.stop = trace.feed.onFlight((message, change) =>
      change > 0 ? this.#launch(message) : this.#land(message),
    );
  }

  /** Notes who has yet to finish with each open event, since a finished one does not tell who took longest. */
  noteDebtors(): void {
    for (const [{ deliveries }, { flow, job }] of this.#open) {
      const owing = new Set([...flow.consumers, ...deliveries.map(({ to }) => to)]);
      for (const { to, outcome } of deliveries) if (outcome !== 'pending') owing.delete(to);
      job.debtors = [...owing];
      job.isHandedOver = deliveries.some(({ outcome }) => outcome === 'pending');
    }
  }

  #launch(message: Message): void {
    // A frame is passed on at once, and waits in no queue for a consumer.
    if (message.stream) return;
    const entry = this.#open.get(message) ?? this.#entries.get(message) ?? this.#enter(message);
    this.#open.set(message, entry);
    entry.job.end = entry.job.queue = undefined;
    entry.flights++;
  }

  #enter(message: Message): Entry {
    const sort = sortOf(message);
    let flow = this.flows.get(sort);
    if (flow === undefined) {
      const { from, to } = message;
      const route =
        message.kind === 'event'
          ? ({ kind: 'event', to: undefined } as const)
          : ({ kind: 'request', to } as const);
      this.flows.set(sort, (flow = { from, ...route, jobs: [], consumers: new Set() }));
    }
    const entry = { flow, job: { start: clock.now() }, flights: 0 };
    flow.jobs.push(entry.job);
    if (message.kind === 'event') this.#entries.set(message, entry);
    return entry;
  }

  #land(message: Message): void {
    const open = this.#open.get(message);
    if (open === undefined || --open.flights > 0) return;
    this.#open.delete(message);
    const { flow, job } = open;
    const { deliveries, outcome } = message;
    for (const { to, mocked } of deliveries) if (to !== undefined && !mocked) flow.consumers.add(to);
    // A mock stands in for the queue's consumer, but takes nothing from the queue.
    const queue = deliveries.some(({ mocked }) => mocked) ? undefined : message.strandedIn;
    job.queue = queue && message.redactor.text(queue);
    job.isHandedOver = false;
    if (job.queue !== undefined) {
      job.debtors = [...flow.consumers].filter((role) => !deliveries.some(({ to }) => to === role));
      return;
    }
    job.end = clock.now();
    job.rejectedBy = rejecterOf(message);
    job.isUntaken = flow.kind === 'event' && outcome !== 'dropped' && !hasArrived(message);
  }
}
