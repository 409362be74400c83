/** What `expect.any(String)` and its kin are, in jest and vitest alike. */
export interface AsymmetricMatcher {
  asymmetricMatch(actual: unknown): boolean;
  toAsymmetricMatcher?(): string;
  toString(): string;
  sample?: unknown;
}

export function isAsymmetricMatcher(value: unknown): value is AsymmetricMatcher {
  if (typeof value !== 'object' || value === null) return false;
  return typeof (value as Partial<AsymmetricMatcher>).asymmetricMatch === 'function';
}
