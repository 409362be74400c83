import type { MessagePattern, SettleOptions, Trace } from '@rehearsal/core';
import { checkPatterns, type FaultTarget } from '@rehearsal/metamorphic';
import { Rule } from '@rehearsal/rules';
import {
  checkCount,
  checkDuration,
  checkOptionNames,
  formatValue,
  suggest,
  UsageError,
} from '@rehearsal/support';

export const FAULT_NAMES = ['fail', 'lose-reply', 'delay', 'duplicate'] as const;

/** `fail` answers a call with a fault, and loses an event. `lose-reply` lets a call act, and then breaks its connection. */
export type ExploredFaultName = (typeof FAULT_NAMES)[number];

/** One run of the scenario, once the system has settled. */
export interface ScenarioRun<Prepared = unknown, Output = unknown> {
  readonly prepared: Prepared;
  /** Undefined if the scenario threw. */
  readonly output: Output | undefined;
  /** What the scenario threw. Under a fault, that is no violation by itself. */
  readonly error: unknown;
  readonly trace: Trace;
}

/** A function returns false or throws where the invariant is broken. */
export type Invariant<Prepared = unknown, Output = unknown> =
  Rule | ((run: ScenarioRun<Prepared, Output>) => boolean | void | PromiseLike<boolean | void>);

export interface FaultExplorationOptions<Prepared = undefined, Output = unknown> {
  /** It is reset before each run of the scenario. */
  readonly observe: FaultTarget;
  /** Makes the starting state and the stubs, after each reset. Its messages get no fault. */
  readonly prepare?: (() => Prepared | PromiseLike<Prepared>) | undefined;
  readonly scenario: (prepared: Prepared) => Output | PromiseLike<Output>;
  /** All of a list must hold. A function's own calls get no fault. */
  readonly invariant: NoInfer<Invariant<Prepared, Output> | readonly Invariant<Prepared, Output>[]>;
  /** Default: all. */
  readonly faults?: readonly ExploredFaultName[] | undefined;
  /** The requests and events that may get a fault, the test's own too if it names them. Default: all but the test's own. */
  readonly only?: MessagePattern | readonly MessagePattern[] | undefined;
  /** The largest set of faults to try. Default: 2. */
  readonly maxFaults?: number | undefined;
  /** Default: 1,000. */
  readonly maxRuns?: number | undefined;
  /** A delayed message goes on when the scenario has ended, or when nothing else has moved for this long. Default: 500 ms. */
  readonly delay?: number | undefined;
  /** `quietFor` is the shortest wait after a run; longer ones are learnt. 0 says that the system has no silences. */
  readonly settle?: SettleOptions | undefined;
}

export interface Settings extends Pick<
  FaultExplorationOptions<unknown>,
  'observe' | 'prepare' | 'scenario' | 'settle'
> {
  readonly invariants: readonly Invariant[];
  readonly faults: readonly ExploredFaultName[];
  readonly only: readonly MessagePattern[] | undefined;
  readonly maxFaults: number;
  readonly maxRuns: number;
  readonly delay: number;
}

const NAMES = [
  'observe',
  'prepare',
  'scenario',
  'invariant',
  'faults',
  'only',
  'maxFaults',
  'maxRuns',
  'delay',
  'settle',
];

function need(isMet: boolean, what: string, given: unknown): void {
  if (!isMet) throw new UsageError(`exploreFaults needs ${what}, not ${formatValue(given, 80)}.`);
}

export function settingsOf(options: FaultExplorationOptions<unknown>): Settings {
  checkOptionNames('exploreFaults', options, NAMES);
  const {
    scenario,
    prepare,
    invariant,
    faults = FAULT_NAMES,
    only,
    maxFaults = 2,
    maxRuns = 1000,
    delay = 500,
  } = options;
  const invariants = [invariant].flat();
  const isInvariant = (one: unknown): boolean => typeof one === 'function' || one instanceof Rule;
  need(typeof scenario === 'function', 'a function as its scenario', scenario);
  need(prepare === undefined || typeof prepare === 'function', 'a function as prepare', prepare);
  need(
    invariants.length > 0 && invariants.every(isInvariant),
    'a function or a rule as its invariant',
    invariant,
  );
  need(Array.isArray(faults) && faults.length > 0, 'a list of faults', faults);
  const unknown = faults.find((name) => !FAULT_NAMES.includes(name));
  if (unknown !== undefined)
    throw new UsageError(`There is no fault "${unknown}". ${suggest(unknown, FAULT_NAMES)}`);
  return {
    ...options,
    invariants,
    faults,
    only: only && checkPatterns('only', only),
    maxFaults: checkCount('maxFaults', maxFaults),
    maxRuns: checkCount('maxRuns', maxRuns),
    delay: checkDuration('delay', delay),
  };
}
