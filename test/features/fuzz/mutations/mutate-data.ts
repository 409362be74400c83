import { parse, stringify } from 'yaml';
import { mutateBytes } from './mutate-bytes';
import { AWKWARD_TEXTS, repeated, type Mutation, type SeededRandom } from './mutation';

const AWKWARD_VALUES = [null, true, false, 0, -1, 0.5, 2 ** 53, 1e308, [], {}, [null], [[]], { a: null }];

interface Slot {
  readonly owner: Record<string, unknown>;
  readonly key: string;
}

function slotsIn(value: unknown): Slot[] {
  if (typeof value !== 'object' || value === null) return [];
  const owner = value as Slot['owner'];
  return Object.keys(owner).flatMap((key) => [{ owner, key }, ...slotsIn(owner[key])]);
}

function mutateOnce(root: unknown, random: SeededRandom): unknown {
  const slots = slotsIn(root);
  if (slots.length === 0) return root;
  const { owner, key } = random.pick(slots);
  const other = random.pick(slots);
  const namesake = random.pick(slots.filter((slot) => slot.key === key));
  const put = (value: unknown, name = key): void => {
    const copy: unknown = JSON.parse(JSON.stringify(value));
    const at = Array.isArray(owner) ? key : name;
    Object.defineProperty(owner, at, { value: copy, enumerable: true, configurable: true, writable: true });
  };
  const remove = (): unknown => (Array.isArray(owner) ? owner.splice(Number(key), 1) : delete owner[key]);
  const rename = (name: string): void => {
    put(owner[key], name);
    remove();
  };
  random.pick<() => unknown>([
    remove,
    () => put(random.pick<unknown>(AWKWARD_VALUES)),
    () => put(random.pick<unknown>(AWKWARD_VALUES)),
    () => put(random.pick(AWKWARD_TEXTS)),
    () => put([owner[key], owner[key]]),
    () => put(other.owner[other.key]),
    () => put(other.owner[other.key], other.key),
    () => put(namesake.owner[key]),
    () => rename(random.pick(AWKWARD_TEXTS)),
    () => rename(other.key),
  ])();
  return root;
}

function mutation(read: (text: string) => unknown, write: (value: unknown) => string): Mutation {
  return (sample, random) =>
    random.chance(0.2)
      ? mutateBytes(sample, random)
      : Buffer.from(write(repeated(read(sample.toString()), random, (root) => mutateOnce(root, random))));
}

/** Mostly keeps the syntax, and removes, renames, moves and retypes values. */
export const mutateYaml = mutation((text) => JSON.parse(JSON.stringify(parse(text))), stringify);

export const mutateJson = mutation(JSON.parse, JSON.stringify);

export const mutateJsonLines = mutation(
  (text) => JSON.parse(`[${text.trim().replaceAll('\n', ',')}]`),
  (lines) => (lines as unknown[]).map((line) => `${JSON.stringify(line)}\n`).join(''),
);
