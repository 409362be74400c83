import type { LoadPlan } from '../load-options';
import { isInSample } from './schedule';

const MOST_LATENCIES = 500_000;
const MOST_ERROR_KINDS = 20;
const LONGEST_ERROR = 300;
const LATE = 10;

/** One planned send. Times count from the start of the warm-up. */
export interface Send {
  readonly number: number;
  readonly planned: number;
  /** How far behind its plan it was sent or dropped. */
  readonly lag: number;
  /** Whether it waited for an earlier one to end, so that the lag is not the generator's. */
  readonly wasHeldBack: boolean;
}

export interface Totals {
  /** By `clock`. */
  readonly start: number;
  readonly end: number;
  readonly latencies: Float64Array;
  readonly succeeded: number;
  readonly failed: number;
  readonly dropped: number;
  readonly late: number;
  readonly errors: readonly (readonly [message: string, count: number])[];
  readonly throughput: number;
  readonly generatorLag: number;
}

/** Counts what became of the sends after the warm-up, in memory that does not grow past a bound. */
export class Tally {
  readonly #keptShare: number;
  readonly #keptTimes: number[] = [];
  readonly #keptLatencies: number[] = [];
  readonly #errors = new Map<string, number>();
  readonly #counts = { succeeded: 0, failed: 0, dropped: 0, late: 0 };
  #ownLag = 0;
  #firstSuccess = Infinity;
  #lastSuccess = -Infinity;

  constructor(private readonly plan: LoadPlan) {
    this.#keptShare = MOST_LATENCIES / ((plan.rate * plan.duration) / 1000);
  }

  drop(send: Send): void {
    if (this.#note(send)) this.#counts.dropped++;
  }

  finish(send: Send, time: number, error: string | undefined): void {
    if (!this.#note(send)) return;
    if (send.lag > LATE) this.#counts.late++;
    if (error !== undefined) return this.#fail(error.slice(0, LONGEST_ERROR));
    this.#counts.succeeded++;
    this.#firstSuccess = Math.min(this.#firstSuccess, time);
    this.#lastSuccess = Math.max(this.#lastSuccess, time);
    if (!isInSample(send.number, this.#keptShare)) return;
    this.#keptTimes.push(send.planned);
    this.#keptLatencies.push(time - send.planned);
  }

  totals(start: number, end: number): Totals {
    const { succeeded, failed, dropped } = this.#counts;
    const times = this.#keptTimes;
    const order = Uint32Array.from(times.keys()).sort((a, b) => (times[a] ?? 0) - (times[b] ?? 0));
    // A system that falls behind goes on answering after the load has ended, and that time counts.
    const span = Math.max(this.plan.duration, this.#lastSuccess - this.#firstSuccess);
    return {
      ...this.#counts,
      start,
      end,
      latencies: Float64Array.from(order, (index) => this.#keptLatencies[index] ?? NaN),
      errors: [...this.#errors].sort(([, a], [, b]) => b - a),
      throughput: (succeeded * 1000) / span,
      generatorLag: this.#ownLag / Math.max(1, succeeded + failed + dropped),
    };
  }

  /** False for a send of the warm-up. */
  #note({ planned, lag, wasHeldBack }: Send): boolean {
    if (planned < this.plan.warmUp) return false;
    if (!wasHeldBack) this.#ownLag += lag;
    return true;
  }

  #fail(error: string): void {
    this.#counts.failed++;
    const kind = this.#errors.has(error) || this.#errors.size < MOST_ERROR_KINDS ? error : 'other errors';
    this.#errors.set(kind, (this.#errors.get(kind) ?? 0) + 1);
  }
}
