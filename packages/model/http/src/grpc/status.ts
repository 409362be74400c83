import { unescape } from 'node:querystring';
import type { Headers } from '@rehearsal/core';
import { headerOf, type WireResponse } from '../wire';

/** In the order of their numbers. */
export const GRPC_CODES = [
  ...(['OK', 'CANCELLED', 'UNKNOWN', 'INVALID_ARGUMENT', 'DEADLINE_EXCEEDED', 'NOT_FOUND'] as const),
  ...(['ALREADY_EXISTS', 'PERMISSION_DENIED', 'RESOURCE_EXHAUSTED', 'FAILED_PRECONDITION'] as const),
  ...(['ABORTED', 'OUT_OF_RANGE', 'UNIMPLEMENTED', 'INTERNAL', 'UNAVAILABLE', 'DATA_LOSS'] as const),
  'UNAUTHENTICATED',
] as const;

/** The name of a gRPC status. */
export type GrpcCode = (typeof GRPC_CODES)[number];

export interface GrpcStatus {
  readonly code: GrpcCode;
  readonly message: string;
  /** A `google.rpc.Status`. */
  readonly details?: Buffer | undefined;
  /** Set if the reply stated none that is valid, so that this is the one which a client makes up. */
  readonly problem?: string | undefined;
}

/** What gRPC's clients make of a reply from something that does not speak it, such as a proxy. */
const BY_HTTP_STATUS: Readonly<Record<number, GrpcCode>> = {
  400: 'INTERNAL',
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'UNIMPLEMENTED',
  429: 'UNAVAILABLE',
  502: 'UNAVAILABLE',
  503: 'UNAVAILABLE',
  504: 'UNAVAILABLE',
};

/** Most clients refuse more than 8 KB of metadata, and would show that in place of the status. */
const LONGEST_MESSAGE = 4000;

/** A reply with no message may have its status in its head. */
export function grpcStatusOf({ status, headers, trailers }: Omit<WireResponse, 'body'>): GrpcStatus {
  const fields = trailers?.['grpc-status'] === undefined ? headers : trailers;
  const stated = headerOf(fields, 'grpc-status');
  if (stated === undefined) {
    const problem =
      status === 200
        ? 'The reply ended with no grpc-status.'
        : `The reply is HTTP ${status}, with no grpc-status.`;
    return { code: BY_HTTP_STATUS[status] ?? 'UNKNOWN', message: problem, problem };
  }
  const code = /^\d+$/.test(stated) ? GRPC_CODES[Number(stated)] : undefined;
  const text = headerOf(fields, 'grpc-message');
  const details = headerOf(fields, 'grpc-status-details-bin');
  return {
    code: code ?? 'UNKNOWN',
    message: text === undefined ? '' : unescape(Buffer.from(text, 'latin1').toString()),
    details: details === undefined ? undefined : Buffer.from(details, 'base64'),
    problem: code ? undefined : `There is no grpc-status "${stated}".`,
  };
}

function percentEncoded(message: string): string {
  let encoded = '';
  for (const character of Buffer.from(message).toString()) {
    if (encoded.length > LONGEST_MESSAGE) {
      encoded += '...';
      break;
    }
    encoded += /[ -$&-~]/.test(character) ? character : encodeURIComponent(character);
  }
  // HTTP/2 allows no space at either end of a value.
  return encoded.replace(/^ | $/g, '%20');
}

export function statusTrailers({ code, message, details }: GrpcStatus): Headers {
  return {
    'grpc-status': String(GRPC_CODES.indexOf(code)),
    ...(message !== '' && { 'grpc-message': percentEncoded(message) }),
    ...(details && { 'grpc-status-details-bin': details.toString('base64').replace(/=+$/, '') }),
  };
}
