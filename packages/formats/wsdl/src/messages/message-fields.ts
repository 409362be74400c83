import { Item } from '@rehearsal/core';
import { fieldsIn, type ObjectShape, type Shape } from '@rehearsal/shapes';
import {
  isAsymmetricMatcher,
  isDataObject,
  isPlainObject,
  plural,
  setField,
  UsageError,
  type PlainObject,
} from '@rehearsal/support';
import type { BodyCodec } from './body-codec';

function objectOf(shape: Shape): ObjectShape | undefined {
  if (shape.kind === 'union') return shape.options.map(objectOf).find((option) => option !== undefined);
  return shape.kind === 'object' ? shape : undefined;
}

function namesIn({ content }: ObjectShape): string[] {
  const fields = fieldsIn(content).filter(({ synthetic, name }) => !synthetic && name !== '@xsi:type');
  return [...new Set(fields.map(({ name }) => name))];
}

/** The short ways to give a message: its fields by position, or the value of its only field. */
export class MessageFields {
  /** Elements in schema order, then attributes. Undefined when the message is a simple value. */
  readonly names: readonly string[] | undefined;
  readonly object: ObjectShape | undefined;
  readonly #rootName: string | undefined;

  constructor(codec: BodyCodec) {
    const object = objectOf(codec.shape);
    const names = object && namesIn(object);
    this.object = object;
    this.names = names?.sort((left, right) => Number(left.startsWith('@')) - Number(right.startsWith('@')));
    this.#rootName = codec.hasRoot ? codec.firstElement?.name : codec.name;
  }

  fromArguments(operation: string, args: readonly unknown[]): unknown {
    const names = this.names;
    if (args.length === 1 && this.#isWhole(args[0])) return args[0];
    if (args.length > (names?.length ?? 1)) {
      const expected = names?.length
        ? `at most ${plural(names.length, 'argument')} (${names.join(', ')})`
        : names
          ? 'no arguments'
          : 'one argument';
      if (args.some((arg) => arg !== undefined))
        throw new UsageError(`${operation} takes ${expected}, but was given ${args.length}.`);
    }
    if (names === undefined) return args[0];
    const message: PlainObject = {};
    for (const [index, arg] of args.entries()) {
      if (arg !== undefined) setField(message, names[index] as string, arg);
    }
    return message;
  }

  fromReply(reply: unknown): unknown {
    const names = this.names;
    if (names === undefined || this.#isWhole(reply)) return reply;
    if (reply === undefined) return {};
    return this.onlyName === undefined ? reply : { [this.onlyName]: reply };
  }

  /** The one field that a bare reply fills; attributes beside it do not count. */
  get onlyName(): string | undefined {
    const [first, second] = this.names ?? [];
    return second === undefined || (!first?.startsWith('@') && second.startsWith('@')) ? first : undefined;
  }

  #isWhole(input: unknown): boolean {
    if (input instanceof Item) return input.name !== this.names?.[0] || input.name === this.#rootName;
    // `expect.objectContaining` stands for an object; any other matcher stands for a field.
    return isAsymmetricMatcher(input) ? isPlainObject(input.sample) : isDataObject(input);
  }
}
