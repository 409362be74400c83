import {
  flip,
  permute,
  removeElement,
  reverse,
  scale,
  shift,
  swap,
  type Transformation,
} from '@rehearsal/metamorphic';
import { isPlainObject, joinPath, suggest, UsageError } from '@rehearsal/support';

const FACTORIES = { flip, permute, removeElement, reverse, scale, shift, swap };
/** What each takes after the path. */
const SECOND: Record<string, string | undefined> = { scale: 'FACTOR', shift: 'AMOUNT', swap: 'PATH' };

/** A call to one of the catalogue's transformations. */
export interface Template {
  readonly factory: keyof typeof FACTORIES;
  readonly args: readonly (string | number)[];
}

/** Reads `shift:body.lifts,1`. `own` are the user's names, for the error. */
export function parseTemplate(text: string, own: readonly string[] = []): Template {
  const [, factory = '', rest] = /^([^:]*)(?::(.*))?$/s.exec(text) ?? [];
  const known = Object.keys(FACTORIES);
  if (!known.includes(factory))
    throw new UsageError(`There is no transformation "${factory}". ${suggest(factory, [...own, ...known])}`);
  const second = SECOND[factory];
  const args = (rest?.split(',') ?? [])
    .map((word) => word.trim())
    .map((word, index) => (index === 1 && second !== 'PATH' ? Number(word || NaN) : word));
  if (
    args.length === (second ? 2 : 1) &&
    args.every((arg) => typeof arg === 'string' || Number.isFinite(arg))
  )
    return { factory: factory as Template['factory'], args };
  throw new UsageError(
    `Write the transformation as ${factory}:PATH${second ? `,${second}` : ''}, not "${text}".`,
  );
}

export function transformationOf({ factory, args }: Template): Transformation {
  return Reflect.apply(FACTORIES[factory], undefined, args) as Transformation;
}

function* templatesIn(value: unknown, path: string, isInList: boolean): Generator<string> {
  if (typeof value === 'number')
    yield* isInList ? [`scale:${path},2`] : [`shift:${path},1`, `scale:${path},2`];
  if (typeof value === 'boolean' && !isInList) yield `flip:${path}`;
  if (Array.isArray(value)) {
    if (!isInList) yield* [`removeElement:${path}`, `reverse:${path}`];
    for (const item of value) yield* templatesIn(item, path, true);
  }
  if (!isPlainObject(value)) return;
  // A path cannot spell a name with one of these in it.
  const names = Object.keys(value).filter((name) => /^[^.,[\]]+$/.test(name));
  for (const name of names) yield* templatesIn(value[name], joinPath(path, name), isInList);
  const numbers = names.filter((name) => typeof value[name] === 'number').map((name) => joinPath(path, name));
  if (!isInList) yield* numbers.slice(1).map((other, index) => `swap:${numbers[index]},${other}`);
}

/** The templates that fit the fields of these inputs, those that fit most often first. */
export function templatesFor(inputs: readonly unknown[]): string[] {
  const counts = new Map<string, number>();
  for (const input of inputs) {
    for (const text of new Set(templatesIn(input, '', false))) counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return [...counts].sort(([, one], [, other]) => other - one).map(([text]) => text);
}
