import type { Likeness } from '@rehearsal/contract';
import type { Violation } from '@rehearsal/core';
import { fieldsIn, type Shape } from '@rehearsal/shapes';
import { isPlainObject, joinPath } from '@rehearsal/support';
import type { Payload } from '../payloads/payload';

/** What the alternatives for one value say of it. */
class Outline {
  readonly #options: readonly Shape[];
  #fields: Map<string, Outline> | undefined;

  constructor(shapes: readonly Shape[]) {
    const all = new Set(shapes);
    for (const shape of all)
      if (shape.kind === 'union' && !shape.values) shape.options.forEach((one) => all.add(one));
    this.#options = [...all].filter((shape) => shape.kind !== 'union' || shape.values);
  }

  get listsValues(): boolean {
    return this.#options.every(({ kind, values }) => values !== undefined || kind === 'null');
  }

  get fields(): ReadonlyMap<string, Outline> {
    if (this.#fields) return this.#fields;
    const all = this.#options.flatMap((shape) => (shape.kind === 'object' ? fieldsIn(shape.content) : []));
    const outlineOf = (name: string): Outline =>
      new Outline(all.filter((field) => field.name === name).map(({ shape }) => shape));
    return (this.#fields = new Map(all.map(({ name }) => [name, outlineOf(name)])));
  }
}

/** Deep enough for a payload within an envelope, and an end to values that contain themselves. */
const MOST_LEVELS = 4;
const OUTLINES = new WeakMap<Payload, Outline>();

export function likenessOf(
  payload: Payload,
  value: unknown,
  violations: readonly Violation[],
  isNamed = false,
): Likeness {
  const root = OUTLINES.get(payload) ?? new Outline(payload.bodyShapes());
  OUTLINES.set(payload, root);
  const [fields, clashes]: [string[], string[]] = [[], []];
  let isComplete = true;
  const visit = (outline: Outline, object: unknown, at: string, level: number): void => {
    if (!isPlainObject(object) || level > MOST_LEVELS) return;
    for (const name of Object.keys(object)) {
      const inner = outline.fields.get(name);
      isComplete &&= inner !== undefined;
      if (inner === undefined) continue;
      const path = joinPath(at, name);
      fields.push(path);
      if (violations.some((one) => one.path === path) && inner.listsValues) clashes.push(path);
      visit(inner, object[name], path, level + 1);
    }
  };
  visit(root, value, '', 1);
  const isForeign =
    (clashes.includes('type') && fields.includes('specversion')) ||
    violations.some(
      ({ path, message }) => path === '' || (path.startsWith('headers.') && !message.includes('missing')),
    );
  return { isNamed, fields, isComplete, clashes, isForeign };
}
