import type { Violation } from '@rehearsal/core';

export function distinctViolations(violations: readonly Violation[]): readonly Violation[] {
  if (violations.length < 2) return violations;
  return [...new Map(violations.map((one) => [`${one.path} ${one.message}`, one])).values()];
}
