import { isAsymmetricMatcher, isPlainObject, mapFields } from '@rehearsal/support';
import { Item } from './item';

/** `input` with every `Item` in it replaced by its value. */
export function plainValue(input: unknown): unknown {
  if (input instanceof Item) return input.value;
  if (Array.isArray(input)) return input.map(plainValue);
  return isPlainObject(input) && !isAsymmetricMatcher(input) ? mapFields(input, plainValue) : input;
}
