import type { DescMessage } from '@bufbuild/protobuf';
import type { Fault } from '@rehearsal/contract';
import { ValidationError, type Violation } from '@rehearsal/core';
import { GRPC_CODES, type GrpcCode, type GrpcStatus } from '@rehearsal/http';
import type { Field, Shape } from '@rehearsal/shapes';
import { formatValue, lazy, suggest, UsageError } from '@rehearsal/support';
import { builtInSchema } from '../schema/built-in';
import type { MessageType } from '../values/message-type';
import type { MessageTypes } from '../values/message-types';

/** The body of a reply whose status is not OK. */
export interface StatusValue {
  readonly code: GrpcCode;
  readonly message: string;
  readonly details: readonly unknown[];
}

export const FAILURE_CODES: readonly GrpcCode[] = GRPC_CODES.slice(1);

function field(name: string, shape: Shape): Field {
  return { kind: 'field', name, shape, minOccurs: 1, maxOccurs: 1, repeated: false };
}

function statusShape(detail: Shape): Shape {
  return {
    kind: 'object',
    content: {
      kind: 'all',
      minOccurs: 1,
      maxOccurs: 1,
      members: [
        field('code', { kind: 'string', values: FAILURE_CODES }),
        field('message', { kind: 'string' }),
        field('details', { kind: 'array', items: detail }),
      ],
    },
  };
}

/** For a fault that is written for any protocol, and so has an HTTP status. */
const BY_HTTP_STATUS: Readonly<Record<number, GrpcCode>> = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  409: 'ABORTED',
  410: 'ABORTED',
  413: 'RESOURCE_EXHAUSTED',
  429: 'RESOURCE_EXHAUSTED',
  500: 'INTERNAL',
  501: 'UNIMPLEMENTED',
  502: 'UNAVAILABLE',
  503: 'UNAVAILABLE',
  504: 'DEADLINE_EXCEEDED',
};

const BY_PARTY = new Map<unknown, GrpcCode>([
  ['Client', 'INVALID_ARGUMENT'],
  ['Sender', 'INVALID_ARGUMENT'],
  ['Server', 'INTERNAL'],
  ['Receiver', 'INTERNAL'],
]);

/** Throws `UsageError` for a name or a number that is no status of a failure. */
export function codeOfFault(fault: Fault): GrpcCode {
  const { name, code = 'Server', status, suggestedStatus } = fault;
  const byParty = name === undefined ? BY_PARTY.get(code) : undefined;
  if (byParty) return BY_HTTP_STATUS[status ?? suggestedStatus ?? 0] ?? byParty;
  const given = name ?? code;
  const found = typeof given === 'number' ? GRPC_CODES[given] : GRPC_CODES.find((one) => one === given);
  if (found !== undefined && found !== 'OK') return found;
  const meant = BY_HTTP_STATUS[Number(given)] ?? String(given);
  throw new UsageError(`No gRPC call fails with ${formatValue(given)}. ${suggest(meant, FAILURE_CODES)}`);
}

/** Reads and writes statuses, whose details may be of a contract's own types. */
export class Statuses {
  /** That of a `StatusValue`. */
  readonly shape: () => Shape;
  readonly #type: () => MessageType;

  constructor(types: () => MessageTypes) {
    const typeNamed = (name: string): MessageType =>
      types().of(builtInSchema().registry.getMessage(name) as DescMessage);
    this.#type = lazy(() => typeNamed('google.rpc.Status'));
    this.shape = lazy(() => statusShape(typeNamed('google.protobuf.Any').shape));
  }

  read(status: GrpcStatus): { readonly value: StatusValue; readonly violations: readonly Violation[] } {
    const { code, message, problem } = status;
    const decoded = status.details && this.#type().decode(status.details);
    const details = (decoded?.value as Partial<StatusValue> | undefined)?.details ?? [];
    const violations = [
      ...(problem === undefined ? [] : [{ path: '', message: problem }]),
      ...(decoded?.violations ?? []).map((one) => ({ ...one, path: one.path || 'details' })),
    ];
    return { value: { code, message, details }, violations };
  }

  /** Throws `UsageError`, and `ValidationError` unless `validate` is false. */
  write(fault: Fault, validate = true): GrpcStatus {
    const code = codeOfFault(fault);
    const { reason: message = code, detail = [] } = fault;
    if (typeof message !== 'string')
      throw new UsageError(`A fault's reason is a string, not ${formatValue(message)}.`);
    const details: unknown[] = Array.isArray(detail) ? detail : [detail];
    if (details.length === 0) return { code, message };
    if (typeof detail === 'string') {
      throw new UsageError(
        `The detail of a gRPC status is a message with its '@type'. For text, write { code: '${code}', reason: ... }.`,
      );
    }
    const violations: Violation[] = [];
    const whole = { code: GRPC_CODES.indexOf(code), message: Buffer.from(message).toString(), details };
    const bytes = this.#type().encode(whole, violations);
    if (validate && violations.length > 0) throw new ValidationError(`The status ${code}`, violations);
    return { code, message, details: bytes };
  }
}

export function faultOfStatus({ code, message, details }: Partial<StatusValue>): Fault {
  return { name: code, reason: message, detail: details };
}
