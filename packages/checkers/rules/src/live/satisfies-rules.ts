import { requireWhole, type Assertion, type Trace } from '@rehearsal/core';
import { checkRules, type Rule } from '../rule';
import { checkRuleNames } from '../rule-names';
import type { RuleResult } from '../rule-result';
import { awaitSpans } from './await-spans';
import { checkWaitOptions, describeFailures, isDecisive, type RuleWaitOptions } from './await-verdict';
import { awaitDecision, isUndecided, vouchForRules } from './vouch-for-rules';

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
    for (const { compiled } of rules) if (isNegated || !isViolated) checkRuleNames(compiled, trace);
    if (pass && !isNegated) vouchForRules(trace, rules);
    const grounds = failure ?? results.map(({ message }) => message).join('\n');
    return { pass, message: () => (isNegated ? `Expected a violation.\n\n${grounds}` : grounds) };
  }

  if (trace.vocabulary.isComplete) for (const { compiled } of rules) checkRuleNames(compiled, trace, true);
  const results = rules.map((rule) => rule.check(trace));
  const verdicts = results.map(({ verdict }) => verdict);
  const isDecided =
    isDecisive(verdicts, options) && (verdicts.includes('violated') || !isUndecided(trace, rules));
  if (trace.spanSource) return awaitSpans(rules, trace, options).then(conclude);
  if (trace.closed || options.timeout === 0 || isDecided) return conclude(results);
  return awaitDecision(rules, trace, options).then(conclude);
}
