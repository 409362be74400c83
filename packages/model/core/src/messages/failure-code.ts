import { getField } from '@rehearsal/support';
import type { Message } from './message';

/** Such as `NOT_FOUND`, for a procedure that failed. Spans have no bodies, and give it as the reply's note. */
export function failureCodeOf(reply: Message): string | undefined {
  if (!reply.failed || !reply.isOfProcedure) return undefined;
  const code = getField(reply.content.body?.value, 'code') ?? reply.note;
  return typeof code === 'string' && /^[A-Z_]+$/.test(code) ? code : undefined;
}
