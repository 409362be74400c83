import { checkPattern, type MessagePattern } from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';

/** One pattern or several, as a list. An empty one would choose no message, so that nothing could fail. */
export function checkPatterns(
  option: string,
  given: MessagePattern | readonly MessagePattern[],
): MessagePattern[] {
  const patterns = [given].flat().map(checkPattern);
  if (patterns.length > 0) return patterns;
  throw new UsageError(`${option} is an empty list, so it chooses no message.`);
}
