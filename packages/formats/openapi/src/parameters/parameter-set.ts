import type { Violation } from '@rehearsal/core';
import {
  fieldOf,
  groupOf,
  Outline,
  textOfValue,
  wireValue,
  withDecimalStrings,
} from '@rehearsal/json-schema';
import type { Shape } from '@rehearsal/shapes';
import {
  formatValue,
  getField,
  isPlainObject,
  joinPath,
  setField,
  suggest,
  type PlainObject,
} from '@rehearsal/support';
import type { Location } from '../model/operation-model';
import { EXPLODED, Pairs, writePairs } from './pairs';
import type { ParameterCodec } from './parameter-codec';

/** The parameters in one part of a message. Its methods add what they find wrong to `violations`. */
export class ParameterSet {
  readonly codecs: readonly ParameterCodec[];
  readonly #byName: ReadonlyMap<string, ParameterCodec>;
  /** Those that take whatever is left come last. */
  readonly #readingOrder: readonly ParameterCodec[];

  /** @param allowsOther Whether a name that is not declared may be sent. */
  constructor(
    readonly location: Location,
    all: readonly ParameterCodec[],
    private readonly allowsOther: (name: string) => boolean,
  ) {
    const greed = ({ model, outline }: ParameterCodec): number =>
      Pairs.isSpread(model, outline) ? 1 + Number(outline.invitesOtherFields) : 0;
    this.codecs = all.filter(({ model }) => model.location === location);
    this.#byName = new Map(this.codecs.map((codec) => [codec.model.name, codec]));
    this.#readingOrder = this.codecs.toSorted((left, right) => greed(left) - greed(right));
  }

  get isRequired(): boolean {
    return this.codecs.some(({ model }) => model.isRequired);
  }

  shape(): Shape {
    const fields = this.codecs.map(({ model, shape }) => fieldOf(model.name, shape(), model.isRequired));
    const additional = this.allowsOther('') ? ({ kind: 'any' } as const) : undefined;
    return { kind: 'object', content: groupOf(fields), additional };
  }

  /** What a user gave, with the codec of each name that is declared. */
  given(input: unknown, violations: Violation[]): [string, unknown, ParameterCodec | undefined][] {
    const { location } = this;
    if (input !== undefined && !isPlainObject(input)) {
      violations.push({ path: location, message: `expected an object, received ${formatValue(input, 60)}` });
    }
    return Object.entries(isPlainObject(input) ? input : {}).flatMap(([written, value]) => {
      if (value === undefined) return [];
      const name = location === 'headers' ? written.toLowerCase() : written;
      const codec = this.#byName.get(name);
      if (codec === undefined && !this.allowsOther(name)) {
        const message = `is not a parameter of the operation. ${suggest(name, this.#byName.keys())}`;
        violations.push({ path: joinPath(location, name), message });
      }
      return [[name, value, codec]];
    });
  }

  /** What each name becomes: see `ParameterCodec.write`. */
  write(input: unknown, violations: Violation[]): Map<string, string[]> {
    const written = new Map<string, string[]>();
    for (const [name, given, codec] of this.given(input, violations)) {
      const value = codec ? codec.prepare(given) : wireValue(given, Outline.ANY);
      const texts = codec ? codec.write(value) : this.#writeOther(name, value);
      written.set(name, texts);
      if (codec === undefined) continue;
      const found = codec.violationsOf(value);
      const isLost = texts.length === 0 || (this.location === 'path' && texts[0] === '');
      if (found.length === 0 && isLost && codec.model.isRequired)
        found.push({
          path: codec.place,
          message: `is required, and ${formatValue(given)} is sent as nothing`,
        });
      violations.push(...found);
    }
    for (const codec of this.codecs) {
      if (!written.has(codec.model.name)) violations.push(...codec.violationsOf(undefined));
    }
    return written;
  }

  /** The plain values of those that are declared. */
  read(source: Pairs | ((name: string) => string | undefined), violations: Violation[]): PlainObject {
    const values: PlainObject = {};
    for (const codec of this.#readingOrder) {
      const { name } = codec.model;
      const value = codec.read(source instanceof Pairs ? source : source(name));
      violations.push(...codec.violationsOf(value));
      if (value !== undefined) setField(values, name, withDecimalStrings(value));
    }
    const names = [...this.#byName.keys()].filter((name) => Object.hasOwn(values, name));
    return Object.fromEntries(names.map((name) => [name, getField(values, name)]));
  }

  #writeOther(name: string, value: unknown): string[] {
    if (this.location === 'headers') return value === null ? [] : [value].flat().map(textOfValue);
    return writePairs(name, value, isPlainObject(value) ? { style: 'deepObject', explode: true } : EXPLODED);
  }
}
