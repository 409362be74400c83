import type { Execution } from '../execution';
import type { Needs, Spot } from '../expectation';

// As with citations, the key is the same in every copy of this module, and a test runner does not print the field.
const GROUNDS = Symbol.for('choreo-rehearsal.grounds');

/** What the report needs to know of a counterexample beyond its public fields. */
export interface Grounds {
  /** Those of the expectation that was broken, if one was. */
  readonly needs?: Needs | undefined;
  readonly spots?: readonly Spot[] | undefined;
  /** The one that the expectation named. */
  readonly followUp?: Execution | undefined;
  /** Whether the expectation named the parting. Otherwise that is merely the first difference. */
  readonly isOwnParting?: boolean | undefined;
  readonly tester?: string | undefined;
  /** The source is the state before a run. */
  readonly isStateOnly?: boolean | undefined;
}

export function withGrounds<Subject extends object>(counterexample: Subject, grounds: Grounds): Subject {
  return Object.defineProperty(counterexample, GROUNDS, { value: grounds });
}

export function groundsOf(counterexample: object): Grounds {
  return (Reflect.get(counterexample, GROUNDS) as Grounds | undefined) ?? {};
}
