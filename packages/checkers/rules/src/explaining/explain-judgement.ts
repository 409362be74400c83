import type { Redactor } from '@rehearsal/core';
import { indent, plural, type FactsOf } from '@rehearsal/support';
import type { CompiledRule } from '../compiling/compiled-rule';
import type { Judgement } from '../matching/judge';
import { emptyPlacement, type Placement } from '../matching/placement';
import type { RuleResult, RuleViolation } from '../rule-result';
import { formatValues, printableName, printableValue } from './format-label';
import { MissExplainer } from './miss-explainer';

function toViolation(
  { antecedent, consequents }: CompiledRule,
  match: Placement,
  explainer: MissExplainer,
): RuleViolation {
  const { index, redactor } = explainer;
  return {
    points: Object.fromEntries(
      antecedent.points.map(({ id, name }) => [name, index.messageAt(match.positions[id] as number)]),
    ),
    values: Object.fromEntries(
      [...match.values].map(([name, bound]) => [name, printableValue(bound, redactor)]),
    ),
    consequents: consequents.map((consequent) => explainer.explain(consequent, match)),
  };
}

function describeMatch(
  { antecedent, consequents }: CompiledRule,
  match: Placement,
  explainer: MissExplainer,
): string[] {
  const lead = consequents.length === 0 ? 'This must never happen' : 'When';
  if (antecedent.points.length === 0)
    return consequents.length === 0 ? [`${lead}: the whole trace matches.`] : [];
  const values =
    match.values.size === 0 ? '' : ` (${formatValues(match.values.values(), explainer.redactor)})`;
  return [`${lead}${values}:\n${explainer.listPoints(antecedent.points, match)}`];
}

function describeConsequents({ consequents }: RuleViolation): string[] {
  return consequents.map(({ reason }, place) => {
    const heading =
      consequents.length === 1
        ? 'Required'
        : `${place === 0 ? 'Required' : 'Or'} (${place + 1} of ${consequents.length})`;
    return `${heading}:\n${indent(reason)}`;
  });
}

export function explainJudgement(
  rule: CompiledRule,
  judgement: Judgement,
  redactor: Redactor,
): FactsOf<RuleResult> {
  const { verdict, index, matches, failure } = judgement;
  const explainer = new MissExplainer(index, redactor);
  const name = printableName(rule, redactor);
  const headline = `Rule "${name}" is ${verdict}`;
  if (failure) {
    const violation = toViolation(rule, failure, explainer);
    const paragraphs = [
      verdict === 'pending'
        ? `${headline}: it does not hold yet, and the trace is still open.`
        : `${headline}.`,
      ...describeMatch(rule, failure, explainer),
      ...describeConsequents(violation),
    ];
    return {
      rule: name,
      verdict,
      message: paragraphs.join('\n\n').replace(name, () => redactor.data(name)),
      violation,
    };
  }
  if (verdict === 'vacuous') {
    const { reason } = explainer.explain(rule.antecedent, emptyPlacement());
    const message = `${headline}: its "when" never matched, so nothing was checked.\n\n${indent(reason)}`;
    return { rule: name, verdict, message };
  }
  const grounds = `${plural(matches, 'match', 'matches')} in ${plural(index.length, 'message')}`;
  return { rule: name, verdict, message: `${headline} (${grounds}).` };
}
