import { below, type Direction, type Reading } from '@rehearsal/contract';
import { Item, type Violation } from '@rehearsal/core';
import { decompressedBody, headerOf, NO_BODY, parseMediaType, type WireMessage } from '@rehearsal/http';
import type { SchemaTools } from '@rehearsal/json-schema';
import type { Shape } from '@rehearsal/shapes';
import { EncodingError, lazy, LimitError, messageOf, searchableText } from '@rehearsal/support';
import type { Media } from '../model/operation-model';
import { bodyExamples, bodyShape, usualFormat } from './body-shape';
import { MediaCodec } from './media-codec';
import { closeness, formatOf, FORMATS } from './media-types';

export interface BodyRules {
  readonly media: readonly Media[];
  readonly isRequired: boolean;
  /** Why there may be no body, if `media` is empty. Left out, any body will then do. */
  readonly refusal?: string | undefined;
}

export interface BodyReading extends Reading {
  readonly violations: readonly Violation[];
  /** Whether its media type is none of the contract's. */
  readonly isForeign?: boolean;
}

const MISSING: Violation = { path: 'body', message: 'is required, but missing' };

/** The body of a request or of one reply, in any of its media types. */
export class BodyCodec {
  /** The one that we prefer comes first. */
  readonly media: readonly MediaCodec[];
  readonly #any: MediaCodec;

  constructor(
    private readonly rules: BodyRules,
    private readonly tools: SchemaTools,
    direction: Direction,
  ) {
    const rank = (codec: MediaCodec): number =>
      codec.range === 'application/json'
        ? -1
        : FORMATS.indexOf(usualFormat(codec)) + +codec.range.includes('*') / 2;
    this.media = rules.media
      .map((media) => new MediaCodec(media, tools, direction))
      .sort((left, right) => rank(left) - rank(right));
    this.#any = new MediaCodec(
      { mediaType: '*/*', schema: tools.set.of([]), examples: [] },
      tools,
      direction,
    );
  }

  readonly examples: () => readonly unknown[] = lazy(() =>
    this.media[0] ? bodyExamples(this.media[0]) : [],
  );

  /** Of the preferred media type. A reply's samples are its first example, as readers of the contract expect. */
  readonly shape: () => Shape | undefined = lazy(() => {
    const [codec] = this.media;
    return (
      codec &&
      bodyShape(codec, () => this.examples().slice(0, codec.direction === 'response' ? 1 : undefined))
    );
  });

  /** For checking a stub's pattern. */
  closedShape(): Shape {
    const options = this.media.map((codec) => bodyShape(codec, () => [], true));
    if (options.length === 0 && this.rules.refusal === undefined) return { kind: 'any' };
    return options.length === 1 ? (options[0] as Shape) : { kind: 'union', options };
  }

  /** @param rootName Of XML whose schema does not name its root. */
  write(input: unknown, wanted: string | undefined, violations: Violation[], rootName?: string): WireMessage {
    if ((input instanceof Item ? input.value : input) === undefined) {
      if (this.rules.isRequired) violations.push(MISSING);
      return { headers: {}, body: NO_BODY };
    }
    const declared = wanted === undefined ? this.#suiting(input) : this.#find(wanted);
    if (declared === undefined) violations.push(...this.#undeclared(wanted ?? ''));
    // With nothing to say that it is a JSON string, text that is labelled as JSON is the JSON itself.
    const isJsonText =
      !declared && typeof input === 'string' && formatOf(parseMediaType(wanted).type) === 'json';
    const written = (declared ?? this.#any).write(isJsonText ? Buffer.from(input) : input, wanted, rootName);
    violations.push(...below('body', written.violations));
    return { headers: { 'content-type': written.contentType }, body: written.bytes };
  }

  /** Never throws. */
  read(message: WireMessage): BodyReading {
    const contentType = headerOf(message.headers, 'content-type') ?? '';
    const declared = this.#find(contentType);
    // The head of an event stream: its frames carry the data.
    if (message.body.length === 0 && /^\s*text\/event-stream/i.test(contentType))
      return { violations: declared ? [] : this.#undeclared(contentType) };
    const mayBeEmpty = declared && /text|bytes|form/.test(declared.formatFor(contentType));
    if (message.body.length === 0 && !mayBeEmpty)
      return { violations: this.rules.isRequired ? [MISSING] : [] };
    const foreign = declared ? [] : this.#undeclared(contentType);
    let bytes: Buffer | undefined;
    try {
      bytes = decompressedBody(message, this.tools.limits.maxBodyBytes);
      const { item, text, violations } = (declared ?? this.#any).read(bytes, contentType);
      const isForeign = foreign.length > 0 && this.media.length > 0;
      return { body: item, text, violations: [...foreign, ...below('body', violations)], isForeign };
    } catch (error) {
      const problem = error instanceof EncodingError ? `The body ${error.problem}` : messageOf(error);
      const violations = [...foreign, { path: 'body', message: problem }];
      if (error instanceof LimitError) return { problem, violations, limitError: error };
      const text = bytes && searchableText(bytes);
      // Any value would be a guess. The message keeps its bytes.
      if (error instanceof EncodingError) return { problem, violations, text };
      return { problem, violations, text, body: Item.fromValue(text ?? message.body) };
    }
  }

  /** A value that plainly belongs to one of several media types is sent as that one. */
  #suiting(input: unknown): MediaCodec | undefined {
    const isXml = input instanceof Item && input.element !== undefined;
    const wanted = isXml ? 'xml' : Buffer.isBuffer(input) ? 'bytes' : undefined;
    return (wanted && this.media.find((codec) => usualFormat(codec) === wanted)) ?? this.media[0];
  }

  #find(contentType: string): MediaCodec | undefined {
    const { type } = parseMediaType(contentType);
    return this.media
      .filter(({ range }) => closeness(range, type) > 0)
      .sort((left, right) => closeness(right.range, type) - closeness(left.range, type))[0];
  }

  #undeclared(contentType: string): Violation[] {
    const { refusal } = this.rules;
    if (this.media.length === 0) return refusal === undefined ? [] : [{ path: 'body', message: refusal }];
    const expected = this.media.map(({ range }) => range).join(' or ');
    const received = parseMediaType(contentType).type || 'none';
    return [{ path: 'headers.content-type', message: `expected ${expected}, received ${received}` }];
  }
}
