import { Redactor } from '@rehearsal/core';
import { drawRule } from './drawing/draw-rule';
import type { RuleVerdict } from './matching/judge';
import type { Rule } from './rule';
import type { RuleResult } from './rule-result';

/** A result as plain data, with secrets redacted, for JSON output and reports. */
export interface RuleSummary {
  readonly rule: string;
  readonly verdict: RuleVerdict;
  readonly message: string;
  /** The id of the message at each point of the antecedent. */
  readonly matched: Readonly<Record<string, number>>;
  /** The ids of the forbidden messages that got in the way. */
  readonly forbidden: readonly number[];
}

export interface RuleReport extends RuleSummary {
  readonly svg: string;
}

export function summariseRuleResult({ rule, verdict, message, violation }: RuleResult): RuleSummary {
  const matched = Object.fromEntries(
    Object.entries(violation?.points ?? {}).map(([name, { original }]) => [name, original.id]),
  );
  const forbidden = (violation?.consequents ?? []).flatMap((miss) =>
    miss.forbidden ? [miss.forbidden.original.id] : [],
  );
  return { rule, verdict, message, matched, forbidden };
}

/** The summary with the rule's picture, in which the matched points carry their messages' ids. */
export function reportRuleResult(rule: Rule, result: RuleResult, redactor = new Redactor()): RuleReport {
  const summary = summariseRuleResult(result);
  return { ...summary, svg: drawRule(rule.compiled, redactor, summary.matched) };
}
