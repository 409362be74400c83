import { Item } from '@rehearsal/core';
import { formatValue } from '@rehearsal/support';
import type { NamespaceScope } from '@rehearsal/xml';
import { memoize } from '../memoize';
import type { Facets, SimpleType, Variety } from '../schema/components';
import { facetChecks, type FacetCheck } from './facet-checks';
import { forbiddenCharacter } from './name-characters';
import { NUMBER_PRIMITIVES } from './number-primitives';
import type { Prefixes, Primitive } from './primitive';
import { TEXT_PRIMITIVES } from './text-primitives';
import { TIME_PRIMITIVES } from './time-primitives';

const PRIMITIVES = { ...TEXT_PRIMITIVES, ...NUMBER_PRIMITIVES, ...TIME_PRIMITIVES };

/** What is wrong with a value, and the best that could be made of it all the same. */
export class Invalid<Attempt = unknown> {
  constructor(
    readonly problems: readonly string[],
    readonly attempt: Attempt,
  ) {}
}

export function mismatch(expected: string, value: unknown): string {
  return `expected ${expected}, but got ${formatValue(value, 80)}`;
}

function normalize(text: string, whiteSpace: Facets['whiteSpace']): string {
  if (whiteSpace === 'preserve' || !/[ \t\n\r]/.test(text)) return text;
  return whiteSpace === 'replace'
    ? text.replace(/[\t\n\r]/g, ' ')
    : text.replace(/[ \t\n\r]+/g, ' ').replace(/^ | $/g, '');
}

function attemptOf<Result>(result: Result | Invalid<Result>): Result {
  return result instanceof Invalid ? result.attempt : result;
}

function entryProblems(results: readonly unknown[]): string[] {
  return results.flatMap((result, index) =>
    result instanceof Invalid ? result.problems.map((problem) => `item ${index + 1}: ${problem}`) : [],
  );
}

/** Reads and writes the text of one simple type, and holds both to its facets. */
export class SimpleCodec {
  readonly primitive: Primitive | undefined;
  readonly expected: string;
  /** The values of the type's enumeration. */
  readonly allowed: readonly unknown[] | undefined;
  readonly #variety: Variety['kind'];
  readonly #whiteSpace: Facets['whiteSpace'];
  readonly #parts: readonly SimpleCodec[];
  readonly #checks: readonly FacetCheck[];
  readonly #hasPatterns: boolean;

  constructor({ variety, facets }: SimpleType) {
    this.#variety = variety.kind;
    this.#whiteSpace = facets.whiteSpace;
    this.#hasPatterns = facets.patterns.length > 0;
    this.primitive = variety.kind === 'atomic' ? PRIMITIVES[variety.builtIn] : undefined;
    this.#parts = (
      variety.kind === 'atomic' ? [] : variety.kind === 'list' ? [variety.item] : variety.members
    ).map(simpleCodec);
    const parts = [...new Set(this.#parts.map((part) => part.expected))].join(' or ');
    this.allowed = facets.enumeration?.map(({ text, scope }) =>
      attemptOf(this.#parse(normalize(text, facets.whiteSpace), scope)),
    );
    this.expected =
      this.primitive?.expected ?? (variety.kind === 'list' ? `a list, each item ${parts}` : parts);
    this.#checks = facetChecks(facets, this.allowed, this.primitive);
  }

  /** The plain value, or an `Invalid`. */
  read(written: string, scope: NamespaceScope | undefined): unknown {
    const text = normalize(written, this.#whiteSpace);
    const value = this.#parse(text, scope);
    if (this.#checks.length === 0 || value instanceof Invalid) return value;
    let problems: string[] | undefined;
    for (const check of this.#checks) {
      const problem = check(
        value,
        this.#variety === 'union' && typeof value !== 'string' ? text.trim() : text,
      );
      if (problem !== undefined) (problems ??= []).push(problem);
    }
    return problems ? new Invalid(problems, value) : value;
  }

  /** The text, not yet escaped. */
  write(value: unknown, prefixes: Prefixes): string | Invalid<string> {
    if (value instanceof Item) {
      const read: unknown = value.element ? this.read(value.getContent(), value.element.scope) : value.value;
      return read instanceof Invalid
        ? new Invalid(read.problems, value.getContent())
        : this.write(read, prefixes);
    }
    const text = this.#print(value, prefixes);
    if (typeof text !== 'string') return text;
    const forbidden = typeof value === 'string' ? forbiddenCharacter(value) : undefined;
    if (forbidden !== undefined) return new Invalid([forbidden], text);
    const read = this.read(text, prefixes.scope);
    if (!(read instanceof Invalid)) return text;
    const spellings =
      this.#hasPatterns && typeof value !== 'string' ? (this.primitive?.respell?.(text) ?? []) : [];
    const fitting = spellings.find((other) => !(this.read(other, prefixes.scope) instanceof Invalid));
    const isMalformed = this.primitive !== undefined && read.attempt === text && typeof value !== 'string';
    return (
      fitting ??
      new Invalid(isMalformed && !this.#hasPatterns ? [mismatch(this.expected, value)] : read.problems, text)
    );
  }

  #parse(text: string, scope: NamespaceScope | undefined): unknown {
    if (this.primitive)
      return this.primitive.parse(text, scope) ?? new Invalid([mismatch(this.expected, text)], text);
    if (this.#variety === 'union') return this.#firstMember((member) => member.read(text, scope), text);
    const entries = text === '' ? [] : text.split(' ').map((entry) => this.#parts[0]?.read(entry, scope));
    const problems = entryProblems(entries);
    return problems.length === 0 ? entries : new Invalid(problems, entries.map(attemptOf));
  }

  #print(value: unknown, prefixes: Prefixes): string | Invalid<string> {
    if (this.#variety === 'union') return this.#firstMember((member) => member.write(value, prefixes), value);
    const text = this.primitive?.print(value, prefixes);
    if (text !== undefined) return text;
    if (this.primitive || !Array.isArray(value))
      return new Invalid([mismatch(this.expected, value)], roughText(value));
    const entries = Array.from(value, (entry: unknown) => {
      const written = this.#parts[0]?.write(entry, prefixes) ?? '';
      const splits = typeof written === 'string' && /^$|[ \t\n\r]/.test(written);
      return splits
        ? new Invalid(['may not be empty or hold white space, which separates the items'], written)
        : written;
    });
    const problems = entryProblems(entries);
    const joined = entries.map(attemptOf).join(' ');
    return problems.length === 0 ? joined : new Invalid(problems, joined);
  }

  #firstMember<Result>(attempt: (member: SimpleCodec) => Result, given: unknown): Result | Invalid<string> {
    const problems: string[] = [];
    for (const member of this.#parts) {
      const result = attempt(member);
      if (!(result instanceof Invalid)) return result;
      problems.push(...result.problems);
    }
    return new Invalid([`fits no member of its union: ${problems.join('; ')}`], roughText(given));
  }
}

/** Text for a value of the wrong kind, for a message that is sent invalid on purpose. */
export function roughText(value: unknown): string {
  return typeof value === 'string' ? value : typeof value === 'bigint' ? String(value) : formatValue(value);
}

export const simpleCodec = memoize((type: SimpleType): SimpleCodec => new SimpleCodec(type));
