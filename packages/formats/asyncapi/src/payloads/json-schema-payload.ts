import { Item, type Violation } from '@rehearsal/core';
import { parseMediaType } from '@rehearsal/http';
import {
  allowsScalar,
  jsonOrText,
  readXmlBody,
  textOfValue,
  typedText,
  wireValue,
  withDecimalStrings,
  writeExactJson,
  writeXmlBody,
  type Outline,
  type Schema,
  type SchemaTools,
} from '@rehearsal/json-schema';
import type { Shape } from '@rehearsal/shapes';
import { decodeText, encodeText, getField, lazy, messageOf, UsageError } from '@rehearsal/support';
import { parseXml } from '@rehearsal/xml';
import { unreadable, type Payload, type ReadPayload, type WirePayload } from './payload';

type Notation = 'JSON' | 'XML' | 'text' | 'bytes' | 'unknown';

export function isJsonType(contentType: string | undefined): boolean {
  return /[/+]json$/.test(parseMediaType(contentType).type);
}

function notationOf(contentType: string | undefined, outline: Outline): Notation {
  const { type } = parseMediaType(contentType);
  const isText = outline.types.size === 1 && outline.types.has('string');
  if (isJsonType(type)) return 'JSON';
  if (outline.isBinary) return 'bytes';
  if (isText) return 'text';
  if (/[/+]xml$/.test(type)) return 'XML';
  if (outline.types.size === 0 && type !== '') return type.startsWith('text/') ? 'text' : 'bytes';
  // Libraries label JSON as plain text or as bytes where nobody told them better.
  if (type === '' || type === 'application/octet-stream') return 'JSON';
  return type === 'text/plain' ? (allowsScalar(outline) ? 'text' : 'JSON') : 'unknown';
}

/** A payload that a JSON Schema describes, in the notation that its content type names. */
export class JsonSchemaPayload implements Payload {
  readonly #outline: () => Outline;
  readonly #notation: () => Notation;
  readonly #charset: string | undefined;

  constructor(
    private readonly schema: Schema,
    private readonly tools: SchemaTools,
    private readonly contentType: string | undefined,
  ) {
    this.#outline = lazy(() => tools.outlineOf(schema));
    this.#notation = lazy(() => notationOf(contentType, this.#outline()));
    this.#charset = parseMediaType(contentType).parameters.get('charset');
  }

  get encoding(): string {
    return this.#notation() === 'unknown' ? String(this.contentType) : this.#notation();
  }

  /** For a message that states none. */
  get usualType(): string | undefined {
    return this.#notation() === 'JSON' ? 'application/json' : undefined;
  }

  /** Whether the schema is that of a whole structured CloudEvent, whose body is only its `data`. */
  get #isEnvelope(): boolean {
    return this.#outline().fieldNames.has('specversion');
  }

  get #isOnlyNull(): boolean {
    return this.shape().kind === 'null';
  }

  shape(): Shape {
    return this.tools.shapeOf(this.schema, { carriesBytes: this.#notation() === 'bytes', isStrict: true });
  }

  bodyShapes(): Shape[] {
    const data = this.#isEnvelope ? this.schema.leaves().map((leaf) => leaf.property('data')) : [];
    const view = { carriesBytes: this.#notation() === 'bytes', isClosed: true };
    return [...data, this.schema].map((schema) => this.tools.shapeOf(schema, view));
  }

  validate(value: unknown): readonly Violation[] {
    try {
      return this.#check(wireValue(value, this.#outline()));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return [{ path: '', message: error.message }];
    }
  }

  read({ payload, value, problem }: WirePayload): ReadPayload {
    if (this.#notation() !== 'JSON') return this.#decode(payload, value);
    // This is how generators describe a message that has no body.
    if (payload.length === 0 && this.#isOnlyNull) return { value, isDecoded: false, violations: [] };
    if (problem !== undefined) return unreadable(value, problem);
    const isOnlyData = this.#isEnvelope && getField(value, 'specversion') === undefined;
    const violations = isOnlyData
      ? this.#check(jsonOrText(payload.toString(), this.tools.limits.maxDepth))
      : this.validate(value);
    return { value, isDecoded: false, violations };
  }

  write(given: unknown): Buffer {
    const notation = this.#notation();
    if (notation === 'XML' && given instanceof Item && given.element) return Buffer.from(given.toXml());
    const value = wireValue(given, this.#outline());
    if (Buffer.isBuffer(value)) return value;
    if (notation === 'unknown') throw new UsageError(this.#refusal('written'));
    if (value === undefined) return Buffer.alloc(0);
    if (notation === 'JSON') return encodeText(writeExactJson(value), 'json', this.#charset);
    if (notation === 'XML') return Buffer.from(writeXmlBody(value, this.#outline()));
    return encodeText(textOfValue(value), 'text', this.#charset);
  }

  #check(value: unknown): readonly Violation[] {
    return this.tools.checkOf(this.schema, undefined)(value);
  }

  #refusal(verb: string): string {
    if (/avro/i.test(String(this.contentType)))
      return (
        `A payload of the type ${this.contentType} cannot be ${verb} by a JSON Schema, which does not say how Avro lays out its bytes. ` +
        'Give the message its Avro schema, with the schemaFormat "application/vnd.apache.avro;version=1.9.0".'
      );
    return `A payload of the type ${this.contentType} cannot be ${verb}; JSON, XML, text, bytes and Avro can.`;
  }

  #decode(payload: Buffer, undecoded: unknown): ReadPayload {
    const [notation, { maxDepth }] = [this.#notation(), this.tools.limits];
    if (notation === 'unknown') return unreadable(undecoded, this.#refusal('read'));
    const found: Violation[] = [];
    let value: unknown = payload;
    try {
      const text =
        notation === 'bytes' ? '' : decodeText(payload, notation === 'XML' ? 'xml' : 'text', this.#charset);
      if (notation === 'text') value = typedText(text, this.#outline(), maxDepth);
      if (notation === 'XML') value = readXmlBody(parseXml(text, maxDepth), this.#outline(), found);
    } catch (error) {
      return unreadable(undecoded, `The payload is not ${notation}: ${messageOf(error)}`);
    }
    const plain = withDecimalStrings(value);
    return { value: plain, isDecoded: plain !== undecoded, violations: [...found, ...this.#check(value)] };
  }
}
