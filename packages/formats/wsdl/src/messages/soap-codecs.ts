import type { Arbitrary } from 'fast-check';
import { bodyMisfits, type RequestCodec, type RequestParts, type ResponseCodec } from '@rehearsal/contract';
import {
  Item,
  plainValue,
  ValidationError,
  type Message,
  type MessagePattern,
  type Violation,
} from '@rehearsal/core';
import { arbitraryOf, checkPartial, sampleShape, type Shape } from '@rehearsal/shapes';
import { UsageError } from '@rehearsal/support';
import type { SchemaSet } from '@rehearsal/xsd';
import { DeclaredFaults } from './declared-faults';
import type { FaultValue } from './fault-value';
import type { OperationBinding } from './operation-binding';
import { SoapMessage } from './soap-message';

export interface SoapCodecs {
  readonly request: SoapRequestCodec;
  readonly response: SoapResponseCodec;
}

/** A request's plain value is that of its body. */
export class SoapRequestCodec implements RequestCodec {
  readonly takesFieldsInOrder = true;
  readonly message: SoapMessage;
  readonly #operation: string;

  constructor({ name, request }: OperationBinding, schemas: SchemaSet) {
    this.message = new SoapMessage(`The ${name} request`, request, schemas);
    this.#operation = name;
  }

  shape(): Shape {
    return this.message.body.shape;
  }

  sample(seed: number): unknown {
    return sampleShape(this.shape(), { seed });
  }

  arbitrary(): Arbitrary<unknown> {
    return arbitraryOf(this.shape());
  }

  validate(value: unknown): readonly Violation[] {
    return this.message.body.encode(value).violations;
  }

  misfits({ body }: MessagePattern): Violation[] {
    return bodyMisfits([this.shape()], body);
  }

  fromArguments(args: readonly unknown[]): unknown {
    return this.message.fields.fromArguments(this.#operation, args);
  }

  patternFrom(args: readonly unknown[]): MessagePattern {
    const body = this.fromArguments(args);
    if (body === undefined) return {};
    const isXml = body instanceof Item && body.element !== undefined;
    const violations = isXml ? this.validate(body) : checkPartial(this.shape(), plainValue(body));
    if (violations.length > 0) throw new ValidationError(`The stub for ${this.#operation}`, violations);
    return { body };
  }

  fromParts({ body }: RequestParts): unknown {
    return body;
  }

  partsOf(body: unknown): RequestParts {
    return { body };
  }
}

export class SoapResponseCodec implements ResponseCodec {
  /** Undefined for a one-way operation. */
  readonly message: SoapMessage | undefined;
  readonly faults: DeclaredFaults;
  readonly #operation: string;

  constructor(binding: OperationBinding, schemas: SchemaSet) {
    const { name, response } = binding;
    this.message = response && new SoapMessage(`The ${name} reply`, response, schemas);
    this.faults = new DeclaredFaults(binding, schemas);
    this.#operation = name;
  }

  /** What reads and writes a reply's header blocks, which even a one-way operation's faults may have. */
  get messageOrFault(): SoapMessage {
    return this.message ?? this.faults.undeclared;
  }

  shape(): Shape | undefined {
    return this.message?.body.shape;
  }

  sample(seed: number): unknown {
    return this.message && sampleShape(this.message.body.shape, { seed });
  }

  arbitrary(): Arbitrary<unknown> {
    if (this.message) return arbitraryOf(this.message.body.shape);
    throw new UsageError(`${this.#operation} is one-way, so it has no response to generate.`);
  }

  validate(value: unknown): readonly Violation[] {
    if (this.message) return this.message.body.encode(value).violations;
    return value === undefined ? [] : [{ path: '', message: 'the operation is one-way, so it has no reply' }];
  }

  misfits({ body, kind, failed }: MessagePattern): Violation[] {
    const own = this.shape();
    const isFault = kind === 'fault' || failed === true;
    const mayBeFault = kind !== 'response' && failed !== false;
    return bodyMisfits([...(own && !isFault ? [own] : []), ...(mayBeFault ? [this.faults.shape] : [])], body);
  }

  declares({ body }: Message): boolean {
    return (body?.value as FaultValue | undefined)?.name !== undefined;
  }
}
