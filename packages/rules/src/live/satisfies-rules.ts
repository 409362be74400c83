import { requireWhole, type Assertion, type Trace } from '@rehearsal/core';
import { checkRules, type Rule } from '../rule';
import type { RuleResult } from '../rule-result';
import {
  awaitVerdicts,
  checkWaitOptions,
  describeFailures,
  isDecisive,
  type RuleWaitOptions,
} from './await-verdict';

/**
 * The answer comes at once unless there is something to wait for. Only a violation lets a negated assertion pass,
 * so a verdict that proves nothing fails both ways.
 */
export function satisfiesRules(
  trace: Trace,
  given: Rule | readonly Rule[],
  options: RuleWaitOptions,
  isNegated: boolean,
): Assertion | Promise<Assertion> {
  const rules = checkRules(given);
  checkWaitOptions('toSatisfyRule', options);

  function conclude(results: readonly RuleResult[]): Assertion {
    const failure = describeFailures(results, trace, options);
    const isViolated = results.some(({ verdict }) => verdict === 'violated');
    const pass = isNegated ? !isViolated : failure === undefined;
    if (pass !== isNegated) requireWhole(trace);
    const grounds = failure ?? results.map(({ message }) => message).join('\n');
    return { pass, message: () => (isNegated ? `Expected a violation.\n\n${grounds}` : grounds) };
  }

  const results = rules.map((rule) => rule.check(trace));
  const verdicts = results.map(({ verdict }) => verdict);
  if (trace.closed || options.timeout === 0 || isDecisive(verdicts, options)) return conclude(results);
  return awaitVerdicts(rules, trace, options).then(conclude);
}
