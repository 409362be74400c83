import { Item, plainValue, type Violation } from '@rehearsal/core';
import { checkPartial, type Shape } from '@rehearsal/shapes';

/** Why a pattern's body has none of these shapes. An item is a whole document, and speaks for itself. */
export function bodyMisfits(shapes: readonly Shape[], body: unknown): Violation[] {
  if (body instanceof Item) return [];
  const [only, other] = shapes;
  const shape: Shape = only && !other ? only : { kind: 'union', options: shapes };
  const misfits = checkPartial(shape, plainValue(body), 'body');
  const hasNone =
    misfits.length > 0 && shapes.every((one) => one.kind === 'union' && one.options.length === 0);
  return hasNone ? [{ path: 'body', message: 'such a message has none' }] : misfits;
}
