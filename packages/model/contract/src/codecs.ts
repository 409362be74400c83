import type { Arbitrary } from 'fast-check';
import type { Message, MessagePattern, Violation } from '@rehearsal/core';
import type { Shape } from '@rehearsal/shapes';

/** What an operation's request, or its reply, may hold. It deals in plain values, whatever transport carries them. */
export interface MessageCodec {
  /** Undefined for a message that has no body. `status` picks among the replies of an operation that has several. */
  shape(status?: number): Shape | undefined;
  sample(seed: number): unknown;
  arbitrary(): Arbitrary<unknown>;
  validate(value: unknown): readonly Violation[];
  /** Why no such message could have the body and the parameters of a pattern. */
  misfits(pattern: MessagePattern): readonly Violation[];
}

/** A request as a message has it. */
export interface RequestParts {
  readonly path?: unknown;
  readonly query?: unknown;
  readonly headers?: unknown;
  readonly body?: unknown;
}

export interface RequestCodec extends MessageCodec {
  /** Whether a call's arguments are the fields of the body, so that a list of them stands for a request. */
  readonly takesFieldsInOrder: boolean;
  /**
   * The whole request for a call's arguments. A lone plain object is the whole message, and so is a lone `Item`
   * unless it is named after the first field; other arguments fill the fields in order. Too many is a `UsageError`.
   */
  fromArguments(args: readonly unknown[]): unknown;
  /** The same for a stub's arguments, which are partial and may hold matchers. Throws `ValidationError`. */
  patternFrom(args: readonly unknown[]): MessagePattern;
  /** The plain value that has these parts. Those for which it has no place are left out. */
  fromParts(parts: RequestParts): unknown;
  partsOf(value: unknown): RequestParts;
}

export interface ResponseCodec extends MessageCodec {
  /** Whether a failed reply is one that the operation declares as an answer to a valid request. */
  declares(reply: Message): boolean;
}

export interface Codecs {
  readonly request: RequestCodec;
  readonly response: ResponseCodec;
}
