import { traceOf, UsageError, type Assertion } from '@rehearsal/core';
import { satisfiesRules, type Rule, type RuleWaitOptions } from '@rehearsal/rules';

export interface RuleMatchers<Result> {
  /** The trace satisfies the rule, or all of them. On a live trace, await it: it waits while the verdict is open. */
  toSatisfyRule(rules: Rule | readonly Rule[], options?: RuleWaitOptions): Result | Promise<void>;
}

interface MatcherContext {
  readonly isNot?: boolean | undefined;
  /** Whatever is in here when the test ends fails it. */
  readonly suppressedErrors?: Error[] | undefined;
}

export const ruleMatchers = {
  toSatisfyRule(
    this: MatcherContext,
    subject: unknown,
    rules: Rule | readonly Rule[],
    options: RuleWaitOptions = {},
  ): Assertion | Promise<Assertion> {
    const { isNot = false, suppressedErrors = [] } = this;
    const answer = satisfiesRules(traceOf('toSatisfyRule', subject), rules, options, isNot);
    if ('pass' in answer) return answer;
    const unfinished = new UsageError(
      'The test ended while toSatisfyRule was still waiting for a verdict. Is an await missing?',
    );
    suppressedErrors.push(unfinished);
    return answer.finally(() => {
      if (suppressedErrors.includes(unfinished))
        suppressedErrors.splice(suppressedErrors.indexOf(unfinished), 1);
    });
  },
};
