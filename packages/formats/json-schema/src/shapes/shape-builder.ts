import type { Direction } from '@rehearsal/contract';
import type { ArrayShape, Field, Group, ObjectShape, Shape } from '@rehearsal/shapes';
import { isDecimalString, lazy } from '@rehearsal/support';
import { wireValue } from '../json/wire-value';
import { memo } from '../memo';
import { textIn } from '../references/nodes';
import { tagsOf } from '../schema/choice';
import { exampleFor, examplesOf } from '../schema/examples';
import { typeOf, type JsonType } from '../schema/json-types';
import type { Outline } from '../schema/outline';
import type { Schema } from '../schema/schema';
import { NOTHING } from '../schema/schema-set';
import { isHidden } from '../validation/ajv-keywords';
import type { Check } from '../validation/validator';
import { lengthsOf, numberShape, stringShape } from './scalar-shapes';
import { setApart } from './set-apart';

export interface ShapeView {
  readonly direction?: Direction | undefined;
  /** Whether the media type can carry a `Buffer`. */
  readonly carriesBytes?: boolean | undefined;
  /** Whether an object has other fields only if its schema says so outright. It catches slips in stubs. */
  readonly isClosed?: boolean | undefined;
  /** Whether a generated value fits just one option of a `oneOf`, even where only an odd field can see to that. */
  readonly isStrict?: boolean | undefined;
}

const ANY: Shape = { kind: 'any' };
const NULL: Shape = { kind: 'null' };
const ONLY_CHOOSES = /^(oneOf|anyOf|\$ref|description|title|nullable|examples?|default|x-.*)$/;

export function fieldOf(name: string, shape: Shape, isRequired: boolean): Field {
  return { kind: 'field', name, shape, repeated: false, minOccurs: isRequired ? 1 : 0, maxOccurs: 1 };
}

export function groupOf(members: readonly Field[]): Group {
  return { kind: 'all', minOccurs: 1, maxOccurs: 1, members };
}

/** The option's own branch, which has a name, where the choice around it adds nothing. */
function bareOption(schema: Schema, option: Schema): Schema {
  if (!schema.parts.every((part) => Object.keys(part).every((key) => ONLY_CHOOSES.test(key)))) return option;
  const branch = schema.set.of(option.nodes.filter((node) => !schema.nodes.includes(node)).slice(0, 1));
  return branch.choice() || option.choice() ? option : branch;
}

/** What is derived from a schema once, for all builders. */
interface Derivations {
  outlineOf(schema: Schema): Outline;
  checkOf(schema: Schema, direction: Direction | undefined): Check;
  shapeOf(schema: Schema, view: ShapeView): Shape;
}

/** Lowers schemas to shapes. What a shape cannot say is left to the validator, through `accepts`. */
export class ShapeBuilder {
  readonly #shapes = new Map<Schema, Shape>();

  constructor(
    private readonly tools: Derivations,
    private readonly view: ShapeView,
  ) {}

  shapeOf(schema: Schema): Shape {
    return schema.nodes.length === 0 ? ANY : memo(this.#shapes, schema, () => this.#build(schema));
  }

  #build(schema: Schema): Shape {
    const { tools, view } = this;
    const outline = lazy(() => tools.outlineOf(schema));
    const check = tools.checkOf(schema, view.direction);
    const options = this.#optionsOf(schema);
    const [only] = options;
    const shape: Shape = only && options.length === 1 && !schema.choice() ? only : { kind: 'union', options };
    const choice = view.isStrict ? schema.choice() : undefined;
    const fits = (option: Schema, value: unknown): boolean =>
      tools.checkOf(option, view.direction)(wireValue(value, outline())).length === 0;
    // Assigned, since a spread would run the getters that end cycles.
    return Object.assign(shape, {
      name: schema.name && (view.direction === 'request' ? `${schema.name}Request` : schema.name),
      description: textIn(schema.first('description')),
      examples: examplesOf(schema).map((example) => exampleFor(view.direction, example, outline())),
      accepts: (value: unknown) => check(wireValue(value, outline())).length === 0,
      ...(choice?.isExclusive && { mend: (value: unknown) => setApart(value, choice.options, fits) }),
    });
  }

  #optionsOf(schema: Schema): Shape[] {
    if (schema.nodes.includes(NOTHING)) return [];
    const types = schema.types();
    const options =
      schema.choice()?.options.map((option) => this.#inner(bareOption(schema, option))) ??
      types?.flatMap((type) => this.#ofType(schema, type) ?? []);
    if (options === undefined) return [{ ...ANY }];
    return schema.isNullable && !options.some(({ kind }) => kind === 'null') ? [...options, NULL] : options;
  }

  #inner(schema: Schema): Shape {
    return this.tools.shapeOf(schema, this.view);
  }

  #ofType(schema: Schema, type: JsonType): Shape | undefined {
    const isNumeric = type === 'number' || type === 'integer';
    const values = schema.values?.filter(
      (value) =>
        typeOf(value) === type || (isNumeric && (typeOf(value) === 'integer' || isDecimalString(value))),
    );
    return values?.length === 0 ? undefined : Object.assign(this.#unlisted(schema, type), { values });
  }

  #unlisted(schema: Schema, type: JsonType): Shape {
    if (type === 'object') return this.#object(schema);
    if (type === 'array') return this.#array(schema);
    if (type === 'string') return stringShape(schema, this.view.carriesBytes === true);
    return type === 'null' || type === 'boolean' ? { kind: type } : numberShape(schema, type === 'integer');
  }

  #array(schema: Schema): ArrayShape {
    const items = lazy(() => this.#inner(schema.entry()));
    const prefix = lazy(() =>
      Array.from({ length: schema.tupleLength }, (_, index) => this.#inner(schema.entry(index))),
    );
    return {
      kind: 'array',
      ...lengthsOf(schema, 'Items'),
      unique: schema.has('uniqueItems'),
      get items() {
        return items();
      },
      get prefix() {
        return schema.tupleLength === 0 ? undefined : prefix();
      },
    };
  }

  #object(schema: Schema): ObjectShape {
    const content = lazy(() => groupOf(this.#fields(schema)));
    const additional = lazy(() => {
      if (this.view.isClosed && !this.tools.outlineOf(schema).invitesOtherFields) return undefined;
      const { additional: rest } = schema;
      if (rest === undefined || schema.first('patternProperties') !== undefined) return ANY;
      return rest.nodes.includes(NOTHING) ? undefined : this.#inner(rest);
    });
    return {
      kind: 'object',
      get content() {
        return content();
      },
      get additional() {
        return additional();
      },
    };
  }

  #fields(schema: Schema): Field[] {
    const { required } = schema;
    return [...new Set([...schema.propertyNames(), ...required])].flatMap((name) => {
      const property = schema.property(name);
      if (isHidden(property, this.view.direction)) return [];
      const shape = this.#inner(property);
      const examples = tagsOf(schema, name);
      const tagged: Shape = examples.length === 0 ? shape : { kind: 'union', options: [shape], examples };
      return [fieldOf(name, tagged, required.includes(name))];
    });
  }
}
