import { sampleShape } from '@rehearsal/shapes';
import { getField, isPlainObject, UsageError } from '@rehearsal/support';
import { simpleShape } from '../shape/simple-shape';
import type { Breach } from './find-breaches';
import { stepsTo, stepsToText, type Steps, type TypedNode } from './typed-tree';

const FRESH_VALUES = 12;
const MOST_ROUNDS = 1000;

/** A value's breaches, and the value as decoding gives it; undefined if it is wrong in another way. */
export type Inspect = (value: unknown) => { breaches: readonly Breach[]; decoded: unknown } | undefined;

/** A copy with one place changed, or left out if `replacement` is undefined. */
function edited(value: unknown, [step, ...rest]: Steps, replacement: unknown): unknown {
  if (step === undefined) return replacement;
  if (typeof step === 'number') {
    if (!Array.isArray(value)) return edited(value, rest, replacement);
    return value.with(step, edited(value[step], rest, replacement)).filter((entry) => entry !== undefined);
  }
  return isPlainObject(value) ? { ...value, [step]: edited(value[step], rest, replacement) } : value;
}

function valueAt(value: unknown, steps: Steps): unknown {
  return steps.reduce(
    (holder, step) => (step === 0 && !Array.isArray(holder) ? holder : getField(holder, String(step))),
    value,
  );
}

function freshValue({ type }: TypedNode, seed: number): unknown {
  try {
    return type ? sampleShape(simpleShape(type), { seed }) : `key${seed}`;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** Other values for the fields at fault, and then the message without them, or without what holds them. */
function* remedies(
  value: unknown,
  given: unknown,
  { node, fields, targets }: Breach,
  round: number,
): Generator<[value: unknown, isSmaller: boolean]> {
  const isFree = (steps: Steps): boolean => valueAt(given, steps) === undefined;
  const known = targets?.();
  for (
    let tried = 0;
    fields.length > 0 && tried < Math.min(known?.length ?? Infinity, FRESH_VALUES);
    tried++
  ) {
    const row =
      known?.[(round + tried) % known.length] ??
      fields.map((field, index) => freshValue(field, (round * FRESH_VALUES + tried) * fields.length + index));
    const put = (whole: unknown, field: TypedNode, index: number): unknown =>
      isFree(stepsTo(field)) ? edited(whole, stepsToText(field), row[index]) : whole;
    yield [fields.reduce(put, value), false];
  }
  for (let holder: TypedNode | undefined = fields[0] ?? node; holder?.parent; holder = holder.parent) {
    const steps = stepsTo(holder);
    if (isFree(steps) && valueAt(value, steps) !== undefined) yield [edited(value, steps, undefined), true];
  }
}

/** Makes generated keys differ, and generated references lead somewhere, as far as it can. What `given` has is kept. */
export function mendIdentities(generated: unknown, given: unknown, inspect: Inspect): unknown {
  let value = generated;
  let found = inspect(value);
  for (let round = 0; found?.breaches[0] && round < MOST_ROUNDS; round++) {
    const { breaches } = found;
    found = undefined;
    for (const [candidate, isSmaller] of remedies(value, given, breaches[0] as Breach, round)) {
      const next = inspect(candidate);
      if (next === undefined || !(isSmaller || next.breaches.length < breaches.length)) continue;
      [value, found] = [candidate, next];
      break;
    }
  }
  return found && value !== generated && given === undefined ? found.decoded : value;
}
