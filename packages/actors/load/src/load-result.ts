import { inspect } from 'node:util';
import { Redactor, type Trace } from '@rehearsal/core';
import { plural, UsageError, type Result } from '@rehearsal/support';
import type { Utilisation } from './gauges';
import type { Totals } from './generator/tally';
import type { LoadPlan } from './load-options';
import { percentileOf } from './percentile';

/** One way in which requests failed, and how many did. */
export interface LoadError {
  readonly message: string;
  readonly count: number;
}

/** @internal Where the load went in, for naming the slow role. */
export interface LoadEntry {
  readonly trace: Trace;
  readonly role: string | undefined;
}

/** What one load measured, without its warm-up. Iterating gives the latencies. Times are in milliseconds. */
export class LoadResult implements Iterable<number>, Result {
  /** The rate that was asked for, per second. */
  readonly rate: number;
  /**
   * Of the requests that succeeded, from the planned send time, in planned order.
   * Past 500,000 requests they are an even sample; the counts stay exact.
   */
  readonly latencies: readonly number[];
  /** The sends that were due: `succeeded + failed + dropped`. */
  readonly planned: number;
  readonly succeeded: number;
  readonly failed: number;
  /** Never sent, because they were `dropAfter` behind their plan. */
  readonly dropped: number;
  /** Sent, but more than 10 ms behind their plan. The wait is part of their latency. */
  readonly late: number;
  /** Why requests failed, commonest first. */
  readonly errors: readonly LoadError[];
  /** Successes per second. */
  readonly throughput: number;
  /** The mean time by which the generator itself, with a connection to spare, was behind its plan. */
  readonly generatorLag: number;
  /** How busy the generator, the machine, the test's event loop and each balancer were. */
  readonly utilisation: readonly Utilisation[];
  readonly #plan: LoadPlan;
  readonly #entry: LoadEntry | undefined;
  readonly #window: readonly [number, number];

  /** @internal */
  constructor(plan: LoadPlan, totals: Totals, utilisation: readonly Utilisation[], entry?: LoadEntry) {
    const redactor = entry?.trace.redactor ?? new Redactor();
    this.rate = plan.rate;
    this.latencies = Array.from(totals.latencies);
    this.planned = totals.succeeded + totals.failed + totals.dropped;
    this.succeeded = totals.succeeded;
    this.failed = totals.failed;
    this.dropped = totals.dropped;
    this.late = totals.late;
    this.errors = Array.from(totals.errors, ([message, count]) => ({
      message: redactor.text(message),
      count,
    }));
    this.throughput = totals.throughput;
    this.generatorLag = totals.generatorLag;
    this.utilisation = utilisation;
    this.#plan = plan;
    this.#entry = entry;
    this.#window = [totals.start + plan.warmUp, totals.end];
  }

  /** The share of the planned sends that failed or were dropped. */
  get errorRate(): number {
    return (this.failed + this.dropped) / this.planned;
  }

  /** NaN if nothing succeeded, so that no check of it passes. */
  get mean(): number {
    return this.latencies.reduce((sum, latency) => sum + latency, 0) / this.latencies.length;
  }

  /** `percentile(95)`. NaN if nothing succeeded. */
  percentile(percent: number): number {
    if (!(percent >= 0 && percent <= 100)) {
      throw new UsageError(`A percentile must be from 0 to 100, not ${inspect(percent)}.`);
    }
    return percentileOf(Float64Array.from(this.latencies).sort(), percent / 100);
  }

  [Symbol.iterator](): Iterator<number> {
    return this.latencies[Symbol.iterator]();
  }

  /** `succeeded` if every send did, and `vacuous` if none was due. It says nothing of the latencies. */
  get verdict(): 'succeeded' | 'failed' | 'vacuous' {
    if (this.planned === 0) return 'vacuous';
    return this.succeeded === this.planned ? 'succeeded' : 'failed';
  }

  get passed(): boolean {
    return this.verdict === 'succeeded';
  }

  toString(): string {
    return this.message;
  }

  get message(): string {
    const counts = `${plural(this.planned, 'send')} at ${this.rate}/s: ${this.succeeded} succeeded, ${this.failed} failed, ${this.dropped} dropped, ${this.late} late`;
    const times = `; mean ${this.mean.toFixed(1)} ms, p95 ${this.percentile(95).toFixed(1)} ms`;
    const errors = this.errors.map(({ message, count }) => `\n  ${count} × ${message}`);
    return counts + (this.succeeded > 0 ? times : '') + errors.join('');
  }

  /** @internal */
  [inspect.custom](): string {
    return `LoadResult: ${this.toString()}`;
  }

  /** @internal */
  get recordedShare(): number {
    return this.#plan.recordedShare;
  }

  /** @internal */
  get entry(): LoadEntry | undefined {
    return this.#entry;
  }

  /** @internal The whole load, with its warm-up. */
  get span(): { start: number; end: number; evenSends: number | undefined } {
    const { rate, warmUp, duration, arrivals } = this.#plan;
    const evenSends = arrivals === 'even' ? Math.floor((rate * (warmUp + duration)) / 1000) : undefined;
    return { start: this.#window[0] - warmUp, end: this.#window[1], evenSends };
  }

  /** @internal From the end of the warm-up to the last reply, by `clock`. */
  get window(): readonly [number, number] {
    return this.#window;
  }
}
