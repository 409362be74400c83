import { citedBy, wrongSubject, type Assertion } from '@rehearsal/core';
import {
  GeneratedTests,
  Relation,
  type GeneratedTestsResult,
  type RelationCheckOptions,
  type RelationResult,
} from '@rehearsal/metamorphic';
import { clock } from '@rehearsal/support';
import { currentAttempt } from '../runner';
import { mustBeAwaited, type MatcherContext } from './must-be-awaited';
import { observed } from './observed';

/** Left for the failure to be written, before the runner would replace it with a bare timeout. */
const MARGIN = 300;
/** A simpler counterexample is not worth the risk of losing the one at hand. */
const SHRINKING_SHARE = 0.7;

export interface HoldOptions extends RelationCheckOptions {
  /** Whether a check that proved nothing passes. Default: false. */
  readonly allowVacuous?: boolean | undefined;
}

export interface RelationMatchers {
  /** The relation, or the generated tests, held and proved something. It also takes the result of a check or of `exploreFaults`. */
  toHold(options?: HoldOptions): Promise<void>;
}

type Result = RelationResult | GeneratedTestsResult;

function isResult(subject: unknown): subject is Result {
  const { verdict, message } = (subject ?? {}) as Partial<Result>;
  return (
    typeof message === 'string' && ['holds', 'violated', 'vacuous', 'inconclusive'].includes(verdict ?? '')
  );
}

function deadlinesOfTest(): RelationCheckOptions['deadlines'] {
  const { limit, isConcurrent } = currentAttempt() ?? {};
  if (limit === undefined || isConcurrent) return undefined;
  const { startedAt, timeout } = limit;
  // When the test's body began is not known: its start counts the hooks, and it may have done much before this call.
  return {
    shrinking: startedAt + timeout * SHRINKING_SHARE,
    cases: clock.now() + timeout - MARGIN,
  };
}

function assertionOf(result: Result, isNot: boolean, allowVacuous: boolean): Assertion {
  const { verdict, message } = result;
  // A service that is down is no evidence against a relation.
  const isRefuted =
    verdict === 'violated' && !('counterexample' in result && 'error' in (result.counterexample ?? {}));
  const pass = isNot ? !isRefuted : verdict === 'holds' || (verdict === 'vacuous' && allowVacuous);
  return {
    pass,
    message: () => (isNot ? `Expected a counterexample to the relation.\n\n${message}` : message),
    blamed: () => citedBy(result),
  };
}

export const relationMatchers = {
  toHold(this: MatcherContext, subject: unknown, options: HoldOptions = {}): Assertion | Promise<Assertion> {
    const { allowVacuous = false, ...checkOptions } = options;
    const judge = (result: Result): Assertion => assertionOf(result, this.isNot ?? false, allowVacuous);
    // A relation tells the report of its result by itself, but an exploration does not.
    if (isResult(subject) && citedBy(subject).length > 0)
      return observed(this, 'toHold', undefined, judge(subject));
    if (isResult(subject)) return judge(subject);
    if (!(subject instanceof Relation || subject instanceof GeneratedTests)) {
      throw wrongSubject('toHold', 'a relation, generated tests, or the result of their check', subject);
    }
    return mustBeAwaited(
      this,
      'toHold',
      subject.check({ ...checkOptions, deadlines: deadlinesOfTest() }).then(judge),
    );
  },
};
