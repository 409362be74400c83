import type * as FastCheck from 'fast-check';
import { bodyMisfits, type RequestCodec, type RequestParts, type ResponseCodec } from '@rehearsal/contract';
import type { Headers, Message, MessagePattern, Violation } from '@rehearsal/core';
import { NO_BODY, type WireRequest } from '@rehearsal/http';
import { arbitraryOf, sampleShape, type Shape } from '@rehearsal/shapes';
import {
  formatValue,
  getField,
  isPlainObject,
  loadDependency,
  messageOf,
  UsageError,
} from '@rehearsal/support';
import type { Replies } from './replies';
import { patternFrom, requestFrom, strayParts } from './request-arguments';
import type { RequestMessage } from './request-message';
import { requestMisfits } from './request-misfits';

export interface RestCodecs {
  readonly request: RestRequestCodec;
  readonly response: RestResponseCodec;
}

/** What cannot be written at all is a violation too. */
function violationsOf(write: (found: Violation[]) => unknown): Violation[] {
  const found: Violation[] = [];
  try {
    write(found);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    found.push({ path: '', message: messageOf(error) });
  }
  return found;
}

/** A request's plain value is `{ path, query, headers, body }`. */
export class RestRequestCodec implements RequestCodec {
  readonly takesFieldsInOrder = false;

  constructor(readonly message: RequestMessage) {}

  shape(): Shape {
    return this.message.shape();
  }

  sample(seed: number): unknown {
    return sampleShape(this.shape(), { seed });
  }

  arbitrary(): FastCheck.Arbitrary<unknown> {
    return arbitraryOf(this.shape());
  }

  validate(value: unknown): readonly Violation[] {
    const found = violationsOf((violations) => this.encode(value, {}, violations));
    if (getField(value, 'cookies') === undefined) this.message.parameters.cookies.write({}, found);
    return found;
  }

  /** Adds what is wrong with `input` to `violations`. */
  encode(input: unknown, headers: Headers, violations: Violation[]): WireRequest {
    if (isPlainObject(input)) {
      violations.push(...strayParts(this.message, input));
      return this.message.write(input, headers, violations);
    }
    const message = `expected { path, query, headers, body }, received ${formatValue(input, 60)}`;
    violations.push({ path: '', message });
    return { method: this.message.model.method, url: '', headers, body: NO_BODY };
  }

  misfits(pattern: MessagePattern): Violation[] {
    return requestMisfits(this.message, pattern);
  }

  fromArguments(args: readonly unknown[]): unknown {
    return requestFrom(this.message, args);
  }

  patternFrom(args: readonly unknown[]): MessagePattern {
    return patternFrom(this.message, args);
  }

  fromParts(parts: RequestParts): unknown {
    return parts;
  }

  partsOf(value: unknown): RequestParts {
    return isPlainObject(value) ? value : {};
  }
}

/** A reply's plain value is its body; where no status is given, that of the first successful one. */
export class RestResponseCodec implements ResponseCodec {
  /** @param faults The error statuses that the operation declares. */
  constructor(
    readonly replies: Replies,
    private readonly faults: readonly string[],
  ) {}

  /** @param status May also be a range such as `4XX`, or `default`. */
  shape(status: number | string = this.replies.usualStatus): Shape | undefined {
    return this.replies.messageFor(status).body.shape();
  }

  /** Successive seeds go through the reply's examples. */
  sample(seed: number): unknown {
    const shape = this.shape();
    const examples = this.replies.usual.body.examples();
    const example = examples.at((seed - 1) % examples.length);
    return (
      shape && sampleShape(example === undefined ? shape : { kind: 'any', examples: [example] }, { seed })
    );
  }

  arbitrary(): FastCheck.Arbitrary<unknown> {
    const shape = this.shape();
    return shape ? arbitraryOf(shape) : loadDependency<typeof FastCheck>('fast-check').constant(undefined);
  }

  validate(value: unknown): readonly Violation[] {
    return violationsOf((found) => this.replies.usual.body.write(value, undefined, found)).map(
      ({ path, message }) => ({ path: path.replace(/^body\.?/, ''), message }),
    );
  }

  misfits(pattern: MessagePattern): Violation[] {
    return bodyMisfits(this.replies.shapesFor(pattern), pattern.body);
  }

  declares({ status = 0 }: Message): boolean {
    const names = [String(status), `${String(status).charAt(0)}XX`];
    // A catch-all describes the body of an error. It does not make a crash the right answer to a valid request.
    return this.faults.some(
      (fault) => names.includes(fault.toUpperCase()) || (fault === 'default' && status < 500),
    );
  }
}
