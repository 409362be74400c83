import { below, type Direction } from '@rehearsal/contract';
import type { Violation } from '@rehearsal/core';
import {
  examplesOf,
  jsonOrText,
  Outline,
  textOfValue,
  typedText,
  wireValue,
  withDecimalStrings,
  writeExactJson,
  type Check,
  type SchemaTools,
} from '@rehearsal/json-schema';
import type { Shape } from '@rehearsal/shapes';
import { joinPath, lazy } from '@rehearsal/support';
import { arrivingExamples, travellingShape } from '../messages/travelling-shape';
import type { Parameter } from '../model/operation-model';
import { joinValue, splitValue } from './delimited';
import { IN_HEADER } from './escaping';
import { Pairs, writePairs } from './pairs';
import { readPathValue, writePathValue } from './path-styles';

/** What survives every server and proxy in a header, and in a path. */
const TRAVELS_WELL = { headers: /^[!-~]([ -~]*[!-~])?$/, path: /^(?!\.\.?$)./ };

/** Writes, reads and checks one parameter. Its values are those of `wireValue`, with exact numbers. */
export class ParameterCodec {
  readonly outline: Outline;
  /** Where it is in a message's plain value. */
  readonly place: string;
  readonly #check: Check;

  constructor(
    readonly model: Parameter,
    private readonly tools: SchemaTools,
    private readonly direction: Direction,
  ) {
    this.outline = tools.outlineOf(model.schema);
    this.place = joinPath(model.location, model.name);
    this.#check = tools.checkOf(model.schema, direction);
  }

  readonly shape: () => Shape = lazy(() => {
    const { schema, examples, description } = this.model;
    const roundTrip = (value: unknown): unknown => this.#roundTrip(value);
    const shape = travellingShape(
      this.tools.shapeOf(schema, { direction: this.direction }),
      () => arrivingExamples(examples.length > 0 ? examples : examplesOf(schema), roundTrip),
      roundTrip,
    );
    return Object.assign(shape, { description });
  });

  /** A user's value. On the wire 7 and '7' are the same, so either will do for either. */
  prepare(input: unknown): unknown {
    const value = wireValue(input, this.outline);
    if (typeof value === 'object' || value === undefined || this.#check(value).length === 0) return value;
    const text = textOfValue(value);
    const retyped = this.#typed(this.model.location === 'headers' ? this.#split(text) : text);
    return this.#check(retyped).length === 0 ? retyped : value;
  }

  /** The text for a path or a header; the pairs for a query or a cookie. */
  write(value: unknown): string[] {
    const { model } = this;
    const plain = model.isJson ? writeExactJson(value) : value;
    if (model.location === 'path') return [writePathValue(model.name, plain, model)];
    if (model.location !== 'headers') return writePairs(model.name, plain, model);
    return plain === null ? [] : [joinValue(plain, model, IN_HEADER)];
  }

  read(source: string | Pairs | undefined): unknown {
    const { model } = this;
    if (source === undefined) return undefined;
    const tree = source instanceof Pairs ? source.take(model.name, model, this.#layout) : this.#split(source);
    return tree === undefined ? undefined : this.#typed(tree);
  }

  violationsOf(value: unknown): Violation[] {
    const { isRequired, allowsEmpty, location, style } = this.model;
    if (value === '' && allowsEmpty) return [];
    if (value !== undefined) return below(this.place, this.#check(value));
    const isStyled = location === 'path' && (style === 'label' || style === 'matrix');
    const message = isStyled ? `is required, in the ${style} style` : 'is required, but missing';
    return isRequired ? [{ path: this.place, message }] : [];
  }

  /** To a style, JSON is just text. */
  get #layout(): Outline {
    return this.model.isJson ? Outline.ANY : this.outline;
  }

  #split(raw: string): unknown {
    const { model } = this;
    return model.location === 'path'
      ? readPathValue(model.name, raw, model, this.#layout)
      : splitValue(raw, model, this.#layout, IN_HEADER);
  }

  #typed(tree: unknown): unknown {
    const { maxDepth } = this.tools.limits;
    if (this.model.isJson && typeof tree === 'string') return jsonOrText(tree, maxDepth);
    const value = typedText(tree, this.outline, maxDepth);
    // Where the schema takes a number or text, digits may be valid only as text.
    const staysText = value !== tree && this.#check(value).length > 0 && this.#check(tree).length === 0;
    return staysText ? tree : value;
  }

  #roundTrip(input: unknown): unknown {
    const { location } = this.model;
    const written = this.write(this.prepare(input));
    const isText = location === 'path' || location === 'headers';
    if (isText && !TRAVELS_WELL[location].test(written[0] ?? '')) return undefined;
    const value = this.read(isText ? written[0] : new Pairs(written));
    return this.violationsOf(value).length === 0 ? withDecimalStrings(value) : undefined;
  }
}
