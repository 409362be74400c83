import {
  formatPattern,
  matchesPattern,
  patternDifferences,
  predicateAnswer,
  type Difference,
  type Message,
  type MessagePattern,
  type Redactor,
} from '@rehearsal/core';
import { isPlainObject } from '@rehearsal/support';
import { mockRequestOf } from './mock-request';
import type { StubSpec } from './mock-response';
import type { RequestFunction } from './serving-types';

const ANYTHING = (): boolean => true;

/** The fields that `whenReceive` was given, with `'*'` matching anything; undefined for a wildcard or a predicate. */
export function fieldsOf({ args }: StubSpec): readonly unknown[] | undefined {
  if (args.every((arg) => arg === '*') || predicateOf(args)) return undefined;
  return args.map((arg) => (arg === '*' ? ANYTHING : arg));
}

function takesAnything(args: readonly unknown[]): boolean {
  const [first] = args;
  const isEmptyPartial = args.length === 1 && isPlainObject(first) && Object.keys(first).length === 0;
  return isEmptyPartial || args.every((arg) => arg === '*');
}

function predicateOf(args: readonly unknown[]): RequestFunction<unknown> | undefined {
  return args.length === 1 && typeof args[0] === 'function'
    ? (args[0] as RequestFunction<unknown>)
    : undefined;
}

/** One `MockResponse` as a mock holds it, with the count of its uses. */
export class Stub {
  uses = 0;
  /** Whether it has answered a HEAD, which is no use that counts. */
  wasPreviewed = false;
  readonly isWildcard: boolean;
  /** `whenReceive` and `whenMessage` may both speak of one part, and then both must hold. */
  readonly #asksForMore: boolean;
  readonly #predicate: RequestFunction<unknown> | undefined;

  constructor(
    readonly operation: string,
    readonly spec: StubSpec,
  ) {
    this.#predicate = predicateOf(spec.args);
    this.#asksForMore = Object.keys(spec.pattern).length > 0;
    this.isWildcard = takesAnything(spec.args) && !this.#asksForMore;
  }

  /** Whether `verify()` minds that nothing came for it. */
  get isMissed(): boolean {
    return this.uses === 0 && !this.spec.isOptional;
  }

  get isSpent(): boolean {
    return this.uses >= this.spec.times;
  }

  /** The user's functions run here, so it may throw. */
  accepts(pattern: MessagePattern, message: Message): boolean {
    if (this.isSpent || !matchesPattern(pattern, message)) return false;
    if (this.#asksForMore && !matchesPattern(this.spec.pattern, message)) return false;
    return this.#predicate === undefined || predicateAnswer(this.#predicate(mockRequestOf(message), message));
  }

  /** Why it did not accept the message. */
  differences(pattern: MessagePattern, message: Message): Difference[] {
    const found = patternDifferences(pattern, message);
    if (found.length === 0) found.push(...patternDifferences(this.spec.pattern, message));
    if (found.length > 0) return found;
    if (this.isSpent) return [{ path: 'times', expected: this.spec.times, received: this.uses + 1 }];
    return [
      { path: 'body', expected: this.#predicate, received: message.body, hint: 'the predicate said no' },
    ];
  }

  /** As it was written: `getPrice({ name: "milk" })`. */
  describe(pattern: MessagePattern | undefined, redactor: Redactor): string {
    if (this.isWildcard) return `${this.operation}("*")`;
    const { body, ...rest } = pattern ?? {};
    const shown = Object.keys(rest).length > 0 ? pattern : (body ?? this.#predicate);
    return `${this.operation}(${formatPattern(shown, redactor)})`;
  }
}
