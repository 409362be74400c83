import type { LoadError } from '@rehearsal/load';
import type { ParameterValue } from './parameters';
import type { ConfidenceInterval, Statistic } from './statistics/estimate';

export type ScalabilityVerdict = 'scales' | 'degrades' | 'inconclusive';

/** What the steps are judged by. */
export interface ScalabilityCriteria {
  readonly measure: { readonly name: string; readonly unit: string; readonly better: 'lower' | 'higher' };
  readonly statistic: Statistic;
  readonly tolerance: number;
  readonly confidence: number;
  readonly allowedErrorRate: number;
}

/** Work that was still to be done when a step's load had ended. */
export interface Backlog {
  /** The role that it waited for; undefined if that cannot be known. */
  readonly role: string | undefined;
  /** The broker's queue or session in which it was left with no consumer, if it was. */
  readonly queue?: string | undefined;
  /** How many events and calls were left over. */
  readonly messages: number;
  /** How many milliseconds they were behind early in the step, and late in it. NaN if none was finished. */
  readonly before: number;
  readonly after: number;
  /** If not, the work was only never finished. */
  readonly isGrowing: boolean;
}

/** What one step measured. If no request succeeded, its statistics are NaN. */
export interface StepFigures {
  /** From 1. */
  readonly number: number;
  readonly parameters: readonly ParameterValue[];
  /** How many values the statistics rest on. */
  readonly count: number;
  readonly mean: number;
  readonly standardDeviation: number;
  readonly percentiles: {
    readonly p50: number;
    readonly p90: number;
    readonly p95: number;
    readonly p99: number;
  };
  /** The statistic that is compared. */
  readonly value: number;
  /** Of `value`. */
  readonly confidenceInterval: ConfidenceInterval;
  /** The share of the requests that failed or were dropped, or led to an event that a consumer rejected. */
  readonly errorRate: number;
  readonly errors: readonly LoadError[];
  /** The requests per second that were asked for. Absent for plain numbers, as are the next three. */
  readonly rate?: number | undefined;
  /** Successes per second. */
  readonly throughput?: number | undefined;
  readonly late?: number | undefined;
  readonly dropped?: number | undefined;
  /** By role: the mean time in a conversation for which it had a request and was not waiting for another role. */
  readonly ownTimes: Readonly<Record<string, number>>;
  /** Absent if the system kept up. */
  readonly backlog?: Backlog | undefined;
}

export interface ScalabilityStep extends StepFigures {
  /** How it compares with the first step. That one is the `baseline`, unless it is unfit to be. */
  readonly standing: 'baseline' | 'within' | 'worse' | 'unclear';
  /** Why it is worse or unclear. */
  readonly remark?: string | undefined;
}

/** The role whose own time grew most, with that time at the first step and at the first that is worse; or else that of its `backlog`. */
export interface SlowestRole {
  readonly role: string;
  readonly before: number;
  readonly after: number;
}

/** In requests per second. */
export interface Capacity {
  /** The highest rate up to which every step held; 0 if the first did not. */
  readonly rate: number;
  /** The lowest rate that clearly did not hold. Without it, the capacity is at least `rate`. */
  readonly exceededAt?: number | undefined;
}

/** A result as plain data, which is also its stored form. */
export interface ResultData {
  readonly name: string;
  readonly verdict: ScalabilityVerdict;
  readonly reason: string;
  readonly criteria: ScalabilityCriteria;
  readonly parameterNames: readonly string[];
  readonly plannedSteps: number;
  readonly degradesAt?: number | undefined;
  readonly slowestRole?: SlowestRole | undefined;
  readonly capacity?: Capacity | undefined;
  readonly steps: readonly ScalabilityStep[];
}
