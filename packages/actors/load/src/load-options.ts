import {
  checkChoice,
  checkCount,
  checkDuration,
  checkOptionNames,
  checkPositive,
  checkShare,
} from '@rehearsal/support';

/** Times are in milliseconds. */
export interface LoadPlanOptions {
  /** How long to measure. Default: 5,000. */
  readonly duration?: number | undefined;
  /** How long to send at the same rate before that. Default: 1,000. */
  readonly warmUp?: number | undefined;
  /** Default: `'even'`. */
  readonly arrivals?: 'even' | 'poisson' | undefined;
  /** For Poisson arrivals. Default: a new one each time. */
  readonly seed?: number | undefined;
  /** When a request or a conversation counts as failed. Default: 30,000, or the client's. */
  readonly timeout?: number | undefined;
  /** With this many unanswered, the next send waits. Default: 1,000. */
  readonly maxInFlight?: number | undefined;
  /** A send this far behind its plan is dropped. Default: 1,000. */
  readonly dropAfter?: number | undefined;
  /** The share of the load that interceptors and mocks record: `true` (the default), `false`, or from 0 to 1. */
  readonly record?: boolean | number | undefined;
  /** Ends the load; the call then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

const LOAD_OPTION_NAMES = [
  'duration',
  'warmUp',
  'arrivals',
  'seed',
  'timeout',
  'maxInFlight',
  'dropAfter',
  'record',
  'signal',
];

/** The options, checked and with their defaults, in a form that can be sent to a worker. */
export interface LoadPlan {
  readonly rate: number;
  readonly duration: number;
  readonly warmUp: number;
  readonly arrivals: 'even' | 'poisson';
  readonly seed: number;
  readonly timeout: number;
  readonly maxInFlight: number;
  readonly dropAfter: number;
  readonly recordedShare: number;
}

export function planLoad(
  owner: string,
  rate: number,
  options: LoadPlanOptions,
  moreOptions: readonly string[],
): LoadPlan {
  checkOptionNames(owner, options, [...LOAD_OPTION_NAMES, ...moreOptions]);
  const { record = true, warmUp = 1000, seed } = options;
  return {
    rate: checkPositive(`The rate per second of ${owner}`, rate),
    duration: checkPositive('duration', options.duration ?? 5000),
    warmUp: warmUp === Infinity ? checkPositive('warmUp', warmUp) : checkDuration('warmUp', warmUp),
    arrivals: checkChoice('arrivals', options.arrivals ?? 'even', ['even', 'poisson']),
    seed: seed === undefined ? Math.floor(Math.random() * 2 ** 31) : checkCount('seed', seed, 0),
    timeout: checkDuration('timeout', options.timeout ?? 30_000),
    maxInFlight: checkCount('maxInFlight', options.maxInFlight ?? 1000),
    dropAfter: checkPositive('dropAfter', options.dropAfter ?? 1000),
    recordedShare: checkShare('record', typeof record === 'boolean' ? Number(record) : record),
  };
}
