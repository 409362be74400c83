import type { ContractEvents } from '@rehearsal/contract';
import type { MessagePattern, Violation } from '@rehearsal/core';

/** Why no event of this name could fit the pattern, whose body may stand for the data in an envelope. */
export function patternMisfits(
  contract: ContractEvents,
  name: string,
  pattern: MessagePattern,
  envelope: 'always' | 'perhaps' | 'never',
): readonly Violation[] {
  const asWhole = envelope === 'always' ? undefined : contract.misfits(name, pattern);
  if (asWhole && (asWhole.length === 0 || envelope === 'never')) return asWhole;
  const body = pattern.body === undefined ? undefined : { data: pattern.body };
  const asData = contract
    .misfits(name, { ...pattern, body })
    .map(({ path, message }) => ({ path: path.replace(/^body\.data\b/, 'body'), message }));
  return asData.length === 0 ? asData : (asWhole ?? asData);
}
