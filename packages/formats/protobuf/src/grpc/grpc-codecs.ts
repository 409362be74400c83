import type { Arbitrary } from 'fast-check';
import {
  bodyMisfits,
  type Direction,
  type MessageCodec,
  type RequestCodec,
  type RequestParts,
  type ResponseCodec,
} from '@rehearsal/contract';
import {
  plainValue,
  ValidationError,
  type Message,
  type MessagePattern,
  type Violation,
} from '@rehearsal/core';
import type { GrpcCode } from '@rehearsal/http';
import { arbitraryOf, checkPartial, sampleShape, type Shape } from '@rehearsal/shapes';
import { getField, UsageError } from '@rehearsal/support';
import type { Procedure } from './procedure';
import type { Statuses, StatusValue } from './statuses';

/** Those with which a service says that it has broken, or has not answered at all. */
const NO_ANSWERS: readonly GrpcCode[] = [
  ...(['CANCELLED', 'UNKNOWN', 'DEADLINE_EXCEEDED', 'UNIMPLEMENTED', 'INTERNAL'] as const),
  ...(['UNAVAILABLE', 'DATA_LOSS', 'UNAUTHENTICATED'] as const),
];

function statusMisfits(trailers: unknown, direction: Direction): Violation[] {
  const path = 'trailers.grpc-status';
  const status = getField(trailers, 'grpc-status');
  if (typeof status === 'number' || (typeof status === 'string' && !/^\d+$/.test(status)))
    return [
      { path, message: "is a number as text, such as '5'; write failed: true, body: { code: 'NOT_FOUND' }" },
    ];
  return status === undefined || direction === 'response' ? [] : [{ path, message: 'is only on a reply' }];
}

/** On a side that streams, a value is one of its frames. */
abstract class GrpcCodec implements MessageCodec {
  constructor(
    protected readonly procedure: Procedure,
    private readonly direction: Direction,
  ) {}

  shape(): Shape {
    return this.procedure.typeOf(this.direction).shape;
  }

  sample(seed: number): unknown {
    return sampleShape(this.shape(), { seed });
  }

  arbitrary(): Arbitrary<unknown> {
    return arbitraryOf(this.shape());
  }

  validate(value: unknown): readonly Violation[] {
    const violations: Violation[] = [];
    this.procedure.typeOf(this.direction).encode(value, violations);
    return violations;
  }

  abstract misfits(pattern: MessagePattern): readonly Violation[];
}

export class GrpcRequestCodec extends GrpcCodec implements RequestCodec {
  readonly takesFieldsInOrder = false;

  constructor(procedure: Procedure) {
    super(procedure, 'request');
  }

  misfits({ body, trailers }: MessagePattern): Violation[] {
    const shapes = this.procedure.streams.request ? [] : [this.shape()];
    return [...statusMisfits(trailers, 'request'), ...bodyMisfits(shapes, body)];
  }

  fromArguments(args: readonly unknown[]): unknown {
    if (args.length <= 1) return args[0] === undefined ? {} : args[0];
    throw new UsageError(
      `${this.procedure.name} takes its fields in one object, not ${args.length} arguments.`,
    );
  }

  patternFrom(args: readonly unknown[]): MessagePattern {
    const { name, streams } = this.procedure;
    if (streams.request) {
      throw new UsageError(
        `${name} takes a stream, so a stub is chosen before any message has come. Read them in its function, or choose by metadata with whenMessage.`,
      );
    }
    const body = this.fromArguments(args);
    const violations = checkPartial(this.shape(), plainValue(body));
    if (violations.length > 0) throw new ValidationError(`The stub for ${name}`, violations);
    return { body };
  }

  fromParts({ body }: RequestParts): unknown {
    return body;
  }

  partsOf(body: unknown): RequestParts {
    return { body };
  }
}

export class GrpcResponseCodec extends GrpcCodec implements ResponseCodec {
  constructor(
    procedure: Procedure,
    private readonly statuses: Statuses,
  ) {
    super(procedure, 'response');
  }

  misfits({ body, kind, failed, trailers }: MessagePattern): Violation[] {
    const misfits = statusMisfits(trailers, 'response');
    if (misfits.length > 0) return misfits;
    const mayBeResult = kind !== 'fault' && failed !== true && !this.procedure.streams.response;
    return bodyMisfits(
      [...(mayBeResult ? [this.shape()] : []), ...(failed === false ? [] : [this.statuses.shape()])],
      body,
    );
  }

  /** A `.proto` file lists no failures, so those count that are a verdict on a well-formed request. */
  declares({ body }: Message): boolean {
    return !NO_ANSWERS.includes((body?.value as StatusValue | undefined)?.code ?? 'UNKNOWN');
  }
}
