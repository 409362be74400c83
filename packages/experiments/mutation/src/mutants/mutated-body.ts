import type { Message } from '@rehearsal/core';
import { valueAt, withValueAt } from '@rehearsal/support';
import type { MessageMutant } from './message-mutant';
import { nearValues } from './near-values';
import { isAlterable, isWithinContract, showsOnTheWire } from './within-contract';

function candidates(body: unknown, { operator, fields = [], values = [] }: MessageMutant): unknown[] {
  const [field = '', other = ''] = fields;
  const old = valueAt(body, field);
  if (old === undefined) return [];
  if (operator === 'change') {
    const choices = [...nearValues(old), ...values.filter((value) => value !== old)];
    return choices.map((value) => withValueAt(body, field, value));
  }
  const next = valueAt(body, other);
  const isSwappable = typeof next === typeof old && next !== old;
  return isSwappable ? [withValueAt(withValueAt(body, field, next), other, old)] : [];
}

/** What `change` or `swap` makes of a message's body. Undefined if that would be the same, or break the contract. */
export function mutatedBody(message: Message, mutant: MessageMutant): unknown {
  if (!isAlterable(message)) return undefined;
  return candidates(message.body?.value, mutant).find(
    (body) => isWithinContract(message, body) && showsOnTheWire(message, body),
  );
}
