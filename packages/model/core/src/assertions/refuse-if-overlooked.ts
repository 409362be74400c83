import { isPlainObject, UsageError } from '@rehearsal/support';
import type { MessagePattern } from '../patterns/message-pattern';
import { textOf } from '../vocabulary/inquiry';
import type { Vocabulary } from '../vocabulary/vocabulary';

/** A mock that answers health checks by itself cannot show that there were none. */
export function refuseIfOverlooked({ callees }: Vocabulary, pattern: MessagePattern): void {
  const name = [pattern, pattern.answers, pattern.stream]
    .map((part) => (isPlainObject(part) ? textOf(part.operation) : undefined))
    .find(Boolean);
  if (name === undefined) return;
  const named = callees.filter(({ role }) => role === pattern.to || role === pattern.from);
  const deaf = (named.length > 0 ? named : callees).find((callee) => callee.overlooks?.(name));
  if (deaf === undefined) return;
  throw new UsageError(
    `The ${deaf.role} mock answers ${name} by itself and does not record it, so it shows no absence. Give that method an optional() stub.`,
  );
}
