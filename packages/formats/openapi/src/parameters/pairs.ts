import { allowsScalar, textOfValue, type Outline } from '@rehearsal/json-schema';
import { getField, isPlainObject, setField, type PlainObject } from '@rehearsal/support';
import type { Serialization } from '../model/operation-model';
import { joinValue, splitPair, splitValue } from './delimited';
import { IN_QUERY, IN_QUERY_WITH_RESERVED, type Escaping } from './escaping';

// The `name=value` pairs of a query, a form or a Cookie header.

export const EXPLODED: Serialization = { style: 'form', explode: true };

const MOST_BRACKETS = 32;

function deepPairs(name: string, value: unknown): [string, unknown][] {
  if (typeof value !== 'object' || !(isPlainObject(value) || Array.isArray(value))) return [[name, value]];
  return Object.entries(value).flatMap(([key, field]) => deepPairs(`${name}[${key}]`, field));
}

function explodedPairs(name: string, value: unknown): [string, unknown][] {
  return Array.isArray(value) ? value.map((entry) => [name, entry]) : [[name, value]];
}

/** Each is escaped. There are none for null, nor for an empty array or object that is exploded. */
export function writePairs(name: string, value: unknown, how: Serialization): string[] {
  const escaping = how.allowReserved ? IN_QUERY_WITH_RESERVED : IN_QUERY;
  if (value === null) return [];
  if (!how.explode && how.style !== 'deepObject')
    return [`${IN_QUERY.write(name)}=${joinValue(value, how, escaping)}`];
  const fields = isPlainObject(value) ? Object.entries(value) : [[name, value] as const];
  const pairs =
    how.style === 'deepObject'
      ? deepPairs(name, value)
      : fields.flatMap(([key, field]) => explodedPairs(key, field));
  return pairs.map(([key, entry]) => `${IN_QUERY.write(key)}=${escaping.write(textOfValue(entry))}`);
}

function oneOrAll(texts: readonly unknown[]): unknown {
  return texts.length === 1 ? texts[0] : texts;
}

/** Pairs that were received. Each parameter takes its own, and gets text, or arrays and objects of texts. */
export class Pairs {
  readonly #raw = new Map<string, string[]>();

  constructor(
    pairs: readonly string[],
    private readonly escaping: Escaping = IN_QUERY,
  ) {
    for (const [escaped, value] of pairs.filter((pair) => pair !== '').map(splitPair)) {
      const name = escaping.read(escaped);
      if (!this.#raw.get(name)?.push(value)) this.#raw.set(name, [value]);
    }
  }

  /** Whether the parameter's fields have no prefix, so that it must wait until the others have taken theirs. */
  static isSpread(how: Serialization, outline: Outline): boolean {
    return how.explode && how.style !== 'deepObject' && outline.types.has('object');
  }

  take(name: string, how: Serialization, outline: Outline): unknown {
    const raws = this.#raw.get(name);
    const isSpread = Pairs.isSpread(how, outline);
    if (raws === undefined || (isSpread && outline.fieldNames.has(name))) {
      if (how.style === 'deepObject') return this.takeDeep(name);
      const isOwn = (key: string): boolean => outline.invitesOtherFields || outline.fieldNames.has(key);
      const fields = isSpread ? this.takeRest(isOwn) : {};
      return Object.keys(fields).length > 0 ? fields : undefined;
    }
    this.#raw.delete(name);
    if (!how.explode) return oneOrAll(raws.map((raw) => splitValue(raw, how, outline, this.escaping)));
    const texts = raws.map(this.escaping.read);
    return outline.types.has('array') && !allowsScalar(outline) ? texts : oneOrAll(texts);
  }

  /** `name[a][b]=1`, with arrays as `name[a][0]`, `name[a][]` or repeats. */
  takeDeep(name: string): PlainObject | undefined {
    let root: PlainObject | undefined;
    for (const [key, raws] of this.#raw) {
      if (!key.startsWith(`${name}[`) || !key.endsWith(']')) continue;
      this.#raw.delete(key);
      const steps = key.slice(name.length + 1, -1).split('][', MOST_BRACKETS);
      const texts = raws.map(this.escaping.read);
      const last = steps.pop() ?? '';
      let holder = (root ??= {});
      for (const step of steps) {
        if (!isPlainObject(getField(holder, step))) setField(holder, step, {});
        holder = getField(holder, step) as PlainObject;
      }
      if (last === '') Object.assign(holder, texts);
      else setField(holder, last, oneOrAll(texts));
    }
    return root;
  }

  takeRest(isWanted: (name: string) => boolean = () => true): PlainObject {
    const fields: PlainObject = {};
    for (const [name, raws] of this.#raw) {
      if (isWanted(name) && this.#raw.delete(name))
        setField(fields, name, oneOrAll(raws.map(this.escaping.read)));
    }
    return fields;
  }
}
