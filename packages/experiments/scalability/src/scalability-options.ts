import type { TraceSource } from '@rehearsal/core';
import type { ScaledParameter } from './parameters';
import type { ScalabilityFunction } from './scalability-functions';
import type { Statistic } from './statistics/estimate';

export interface ScalabilityOptions<Scale extends readonly ScaledParameter[] = readonly ScaledParameter[]> {
  /** One entry for each parameter of the body. */
  readonly scale: Scale;
  readonly steps: number;
  /** How the parameters grow. Default: `LinearIncrease`. */
  readonly scalabilityFunction?: ScalabilityFunction | undefined;
  /** Heads the table and the plot. */
  readonly name?: string | undefined;
  /** What is compared between steps: `'mean'` (the default) or a percentile, such as `'p95'`. */
  readonly statistic?: Statistic | undefined;
  /** How much worse than the first a step may be. Default: 0.25, for 25%. */
  readonly tolerance?: number | undefined;
  /** Default: 0.95. */
  readonly confidence?: number | undefined;
  /** The share of a step's requests that may fail or be dropped. Default: 0.01. */
  readonly allowedErrorRate?: number | undefined;
  /** What the body's plain numbers are. Default: `{ name: 'latency', unit: 'ms', better: 'lower' }`. */
  readonly measure?:
    | {
        readonly name?: string | undefined;
        readonly unit?: string | undefined;
        readonly better?: 'lower' | 'higher' | undefined;
      }
    | undefined;
  /** No further step is run after one whose statistic or error rate is above these. */
  readonly stopAt?:
    { readonly latency?: number | undefined; readonly errorRate?: number | undefined } | undefined;
  /** How long one step may take, with its scaling. Default: 180,000 ms. */
  readonly stepTimeout?: number | undefined;
  /** Whose trace shows the work left over and the roles' own times. Default: that of the client which sent the load. */
  readonly observe?: TraceSource | (() => TraceSource) | undefined;
  /** Files ending in `.json` or `.svg`. They are written after every step. */
  readonly save?: string | readonly string[] | undefined;
  /** A line for each step goes to standard error, or to this function. `false` silences it. */
  readonly progress?: boolean | ((line: string) => void) | undefined;
}
