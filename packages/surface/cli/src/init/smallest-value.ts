import type { MessageCodec } from '@rehearsal/contract';
import { completeValue } from '@rehearsal/shapes';
import { isPlainObject } from '@rehearsal/support';

/** Each seed may take another of the choices that are equally small. */
const SEEDS = [1, 2, 3];
const MOST_CHECKS = 300;

export function sizeOf(value: unknown): number {
  return JSON.stringify(value)?.length ?? 0;
}

function isStructure(value: unknown): value is object {
  return Array.isArray(value) || isPlainObject(value);
}

function hasContent(value: unknown): boolean {
  return isStructure(value) ? Object.values(value).some(hasContent) : value !== undefined && value !== null;
}

/** Takes away every field and entry that `isEnough` can do without, the last ones first. */
function pruned(whole: unknown, isEnough: (value: unknown) => boolean): unknown {
  let checks = 0;
  const prune = (value: unknown, accepts: (part: unknown) => boolean): unknown => {
    if (!isStructure(value)) return value;
    const build = (entries: [string, unknown][]): unknown =>
      Array.isArray(value) ? entries.map(([, entry]) => entry) : Object.fromEntries(entries);
    let kept: [string, unknown][] = Object.entries(value);
    for (const [at, [key, entry]] of [...kept.entries()].reverse()) {
      const others = kept.toSpliced(at, 1);
      const around = (part: unknown): [string, unknown][] => others.toSpliced(at, 0, [key, part]);
      kept = accepts(build(others)) ? others : around(prune(entry, (part) => accepts(build(around(part)))));
    }
    return build(kept);
  };
  return prune(whole, (value) => ++checks <= MOST_CHECKS && isEnough(value));
}

/** Only what is required, with the shortest of any choices. A contract's own example may hold more, so it is pruned. */
export function smallestValue(codec: MessageCodec): unknown {
  const shape = codec.shape();
  const isValid = (value: unknown): boolean => codec.validate(value).length === 0;
  const values = shape ? SEEDS.map((seed) => completeValue(shape, undefined, { seed })) : [];
  const [shortest = codec.sample(1)] = values
    .filter(isValid)
    .sort((one, other) => sizeOf(one) - sizeOf(other));
  return pruned(shortest, isValid);
}

/** The part of a valid value that leads to one number or text, to stub and assert on. Undefined if it holds none. */
export function oneValueOf(codec: MessageCodec): unknown {
  const smallest = smallestValue(codec);
  const whole = hasContent(smallest) ? smallest : codec.sample(1);
  return hasContent(whole) ? pruned(whole, hasContent) : undefined;
}
