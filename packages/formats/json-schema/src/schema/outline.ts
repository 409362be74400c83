import type { PlainObject } from '@rehearsal/support';
import { memo } from '../memo';
import { objectIn, textIn } from '../references/nodes';
import type { JsonType } from './json-types';
import type { Schema } from './schema';

/** Whether it stands for raw bytes where the media type can carry them. */
export function isBinary(schema: Schema): boolean {
  if (schema.first('format') === 'binary' || schema.first('type') === 'file') return true;
  const mediaType = textIn(schema.first('contentMediaType'));
  return mediaType !== undefined && !/^text\/|json|xml/.test(mediaType) && !schema.first('contentEncoding');
}

/** What a value may be under any of a schema's options: enough to read and write it, but not to check it. */
export class Outline {
  /** For a value that no schema describes. */
  static readonly ANY = new Outline([]);

  /** Empty when anything goes. */
  readonly types: ReadonlySet<JsonType>;
  readonly isNumeric: boolean;
  readonly isBinary: boolean;
  readonly isBase64: boolean;
  readonly format: string | undefined;
  readonly fieldNames: ReadonlySet<string>;
  /** Whether the schema says outright that there may be other fields, or names none. */
  readonly invitesOtherFields: boolean;
  readonly xml: PlainObject;
  readonly name: string | undefined;
  readonly #leaves: readonly Schema[];
  readonly #tupleLength: number;
  readonly #hasPatterns: boolean;
  readonly #inner = new Map<string | number | undefined, Outline>();

  constructor(schemas: readonly Schema[]) {
    const leaves = [...new Set(schemas.flatMap((schema) => schema.leaves()))];
    const typesOf = (leaf: Schema): JsonType[] => [
      ...(leaf.types() ?? []),
      ...(leaf.isNullable ? ['null' as const] : []),
    ];
    this.#leaves = leaves;
    this.#tupleLength = Math.max(0, ...leaves.map((leaf) => leaf.tupleLength));
    this.#hasPatterns = leaves.some((leaf) => leaf.first('patternProperties') !== undefined);
    this.types = new Set(leaves.flatMap(typesOf));
    this.isNumeric = this.types.has('number') || this.types.has('integer');
    this.format = leaves.map((leaf) => textIn(leaf.first('format'))).find(Boolean);
    this.isBinary = leaves.some(isBinary);
    this.isBase64 =
      this.format === 'byte' || leaves.some((leaf) => leaf.first('contentEncoding') === 'base64');
    this.fieldNames = new Set(leaves.flatMap((leaf) => [...leaf.propertyNames(), ...leaf.required]));
    this.invitesOtherFields =
      this.fieldNames.size === 0 ||
      this.#hasPatterns ||
      leaves.some((leaf) => leaf.all('additionalProperties').some((allowed) => allowed !== false));
    this.xml = Object.assign({}, ...(schemas[0]?.all('xml').map(objectIn).reverse() ?? [])) as PlainObject;
    this.name = schemas[0]?.name;
  }

  /** The fields that every option requires. */
  get required(): string[] {
    const [first, ...others] = this.#leaves.map((leaf) => leaf.required);
    return first?.filter((name) => others.every((names) => names.includes(name))) ?? [];
  }

  /** The XML namespace that it should have had, if every option states one and none states this one. */
  namespaceInsteadOf(namespace: string): string | undefined {
    const stated = this.#leaves.map((leaf) =>
      leaf
        .all('xml')
        .map((xml) => textIn(objectIn(xml).namespace))
        .find((one) => one !== undefined),
    );
    return stated.some((one) => one === undefined || one === namespace) ? undefined : stated[0];
  }

  has(flag: 'readOnly' | 'writeOnly'): boolean {
    return this.#leaves.length > 0 && this.#leaves.every((leaf) => leaf.has(flag));
  }

  field(name: string): Outline {
    if (this.#leaves.length === 0) return this;
    const isNamed = this.fieldNames.has(name);
    const find = (): Outline => {
      const naming = this.#leaves.filter((leaf) => leaf.propertyNames().includes(name));
      return Outline.#of((naming.length > 0 ? naming : this.#leaves).map((leaf) => leaf.property(name)));
    };
    return !isNamed && this.#hasPatterns ? find() : memo(this.#inner, isNamed ? name : undefined, find);
  }

  entry(index = Infinity): Outline {
    if (this.#leaves.length === 0) return this;
    const place = Math.min(index, this.#tupleLength);
    return memo(this.#inner, place, () => Outline.#of(this.#leaves.map((leaf) => leaf.entry(place))));
  }

  static #of(schemas: readonly Schema[]): Outline {
    const telling = schemas.filter((schema) => schema.nodes.length > 0);
    return telling.length === 0 ? Outline.ANY : new Outline(telling);
  }
}
