import { isPlainObject, type PlainObject } from '@rehearsal/support';
import type { Schema } from '../schema/schema';

const SPOILERS = [null, false, 0];

/**
 * Under a `oneOf` of open objects that differ only in optional fields, an ordinary value fits every option, which a
 * strict validator refuses. This gives it, for each option but its own, a field that only that option refuses.
 */
export function setApart(
  value: unknown,
  options: readonly Schema[],
  fits: (option: Schema, value: unknown) => boolean,
): unknown {
  if (!isPlainObject(value)) return value;
  const known = (option: Schema): number =>
    option.propertyNames().filter((name) => Object.hasOwn(value, name)).length;
  const [own, ...others] = options
    .filter((option) => fits(option, value))
    .sort((a, b) => known(b) - known(a));
  return others.reduce((current: PlainObject, other) => {
    if (!fits(other, current)) return current;
    const spoilt = other
      .propertyNames()
      .filter((name) => !Object.hasOwn(current, name))
      .flatMap((name) => SPOILERS.map((spoiler) => ({ ...current, [name]: spoiler })));
    return spoilt.find((one) => fits(own as Schema, one) && !fits(other, one)) ?? current;
  }, value);
}
