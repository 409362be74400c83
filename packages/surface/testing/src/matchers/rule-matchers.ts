import { traceOf, type Assertion } from '@rehearsal/core';
import { satisfiesRules, type Rule, type RuleWaitOptions } from '@rehearsal/rules';
import { mustBeAwaited, type MatcherContext } from './must-be-awaited';

export interface RuleMatchers<Result> {
  /** The trace satisfies the rule, or all of them. On a live trace, await it: it waits while the verdict is open. */
  toSatisfyRule(rules: Rule | readonly Rule[], options?: RuleWaitOptions): Result | Promise<void>;
}

export const ruleMatchers = {
  toSatisfyRule(
    this: MatcherContext,
    subject: unknown,
    rules: Rule | readonly Rule[],
    options: RuleWaitOptions = {},
  ): Assertion | Promise<Assertion> {
    const { isNot = false } = this;
    const answer = satisfiesRules(traceOf('toSatisfyRule', subject), rules, options, isNot);
    return 'pass' in answer ? answer : mustBeAwaited(this, 'toSatisfyRule', answer);
  },
};
