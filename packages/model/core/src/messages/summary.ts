import type { Content, Summary } from './message-parts';

export function summaryOf(content: Content): Summary {
  const { kind, failed, operation, otherNames, route, matched, violations, correlationIds, unread } = content;
  return { kind, failed, operation, otherNames, route, matched, violations, correlationIds, unread };
}
