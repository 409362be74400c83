import type { Redactor } from '@rehearsal/core';
import { reportRuleResult, type RuleChecked } from '@rehearsal/rules';
import type { RuleView } from '../report-data';
import { messageView } from './message-view';
import { statusOf } from './status-of';

export function ruleView({ rule, result }: RuleChecked, isBlamed: boolean, redactor: Redactor): RuleView {
  const { verdict, message, violation } = result;
  const forbidden = (violation?.consequents ?? []).flatMap((miss) => miss.forbidden ?? []);
  const points = [
    ...Object.entries(violation?.points ?? {}),
    ...[...new Set(forbidden)].map((message) => ['forbidden', message] as const),
  ];
  return {
    ...{ name: redactor.text(rule.name), verdict, text: redactor.text(message) },
    status: statusOf(verdict === 'satisfied', isBlamed),
    svg: reportRuleResult(rule, result, redactor).svg,
    points: points
      .sort(([, one], [, other]) => one.id - other.id)
      .map(([name, message]) => ({ name, message: messageView(message, redactor) })),
  };
}
