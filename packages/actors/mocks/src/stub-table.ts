import {
  closestOf,
  formatDifferences,
  Item,
  type Message,
  type MessagePattern,
  type Redactor,
} from '@rehearsal/core';
import { getField, isAsymmetricMatcher, isDecimalString, isPlainObject } from '@rehearsal/support';
import type { Stub } from './stub';

/** A stub with its pattern. A stub has one entry for each binding of its operation. */
export interface StubEntry {
  readonly stub: Stub;
  readonly pattern: MessagePattern;
}

interface Ranked<Entry> {
  readonly entry: Entry;
  /** The highest that accepts a request wins. */
  readonly rank: number;
}

/** The stubs that fix the same fields, by those fields' values. */
interface Family<Entry> {
  readonly paths: readonly (readonly string[])[];
  readonly byValues: Map<string, Ranked<Entry>[]>;
}

const SPECIFIC = 2 ** 40;
const INDEXED_PARTS = ['body', 'path', 'query'] as const;

function isLiteral(value: unknown): boolean {
  return typeof value === 'string'
    ? !isDecimalString(value)
    : typeof value === 'number' || typeof value === 'boolean';
}

function literalPaths(value: unknown, path: readonly string[]): (readonly string[])[] {
  if (isLiteral(value)) return [path];
  if (!(isPlainObject(value) || Array.isArray(value)) || isAsymmetricMatcher(value)) return [];
  return Object.entries(value).flatMap(([name, field]) => literalPaths(field, [...path, name]));
}

function valuesKey(paths: readonly (readonly string[])[], source: MessagePattern | Message): string {
  let key = '';
  for (const path of paths) {
    let value: unknown = source[path[0] as (typeof INDEXED_PARTS)[number]];
    if (value instanceof Item) value = value.value;
    for (let step = 1; step < path.length; step++) value = getField(value, path[step] as string);
    key += isLiteral(value) ? `${String(value)}\n` : '\n';
  }
  return key;
}

/** The stubs of one operation. They are indexed by their literal fields, so that a thousand cost no more than one. */
export class StubTable<Entry extends StubEntry> {
  readonly entries: Entry[] = [];
  readonly #families = new Map<string, Family<Entry>>();

  add(entry: Entry): void {
    const paths = INDEXED_PARTS.flatMap((part) => literalPaths(entry.pattern[part], [part]));
    const name = JSON.stringify(paths);
    const family: Family<Entry> = this.#families.get(name) ?? { paths, byValues: new Map() };
    const key = valuesKey(paths, entry.pattern);
    const ranked = family.byValues.get(key) ?? [];
    ranked.push({ entry, rank: this.entries.push(entry) + (entry.stub.isWildcard ? 0 : SPECIFIC) });
    ranked.sort((one, other) => other.rank - one.rank);
    this.#families.set(name, family);
    family.byValues.set(key, ranked);
  }

  /** A specific stub before a wildcard, and otherwise the latest. A user's predicate may make it throw. */
  find(message: Message): Entry | undefined {
    let best: Ranked<Entry> | undefined;
    for (const { paths, byValues } of this.#families.values()) {
      for (const candidate of byValues.get(valuesKey(paths, message)) ?? []) {
        if (best && candidate.rank < best.rank) break;
        if (candidate.entry.stub.accepts(candidate.entry.pattern, message)) best = candidate;
        if (best === candidate) break;
      }
    }
    return best?.entry;
  }

  /** The paragraph on the stub that came nearest to accepting the message. */
  explainNearest(message: Message, redactor: Redactor): string {
    const nearest = closestOf(this.entries, ({ stub, pattern }) => stub.differences(pattern, message));
    if (nearest === undefined) return '';
    const { stub, pattern } = nearest.candidate;
    const diff = formatDifferences(nearest.differences, redactor);
    return `Nearest stub, of ${this.entries.length}: ${stub.describe(pattern, redactor)}\n${diff}`;
  }
}
