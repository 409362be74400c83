import { toStoredMessage } from '@rehearsal/core';
import { reportRuleResult, type RuleChecked } from '@rehearsal/rules';
import type { RuleView } from '../report-data';
import { messageView } from './message-view';

export function ruleView({ rule, result, messages }: RuleChecked): RuleView {
  const { verdict, message: text, violation } = result;
  const forbidden = (violation?.consequents ?? []).flatMap((miss) => miss.forbidden ?? []);
  const points = [
    ...Object.entries(violation?.points ?? {}),
    ...[...new Set(forbidden)].map((message) => ['forbidden', message] as const),
  ];
  return {
    ...{ name: rule.name, verdict, text },
    status: verdict === 'satisfied' ? 'passed' : verdict === 'violated' ? 'failed' : 'info',
    svg: reportRuleResult(rule, result, messages[0]?.redactor).svg,
    points: points
      .sort(([, one], [, other]) => one.id - other.id)
      .map(([name, message]) => ({ name, message: messageView(toStoredMessage(message)) })),
  };
}
