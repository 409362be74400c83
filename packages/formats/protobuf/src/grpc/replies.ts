import type { Reading, WriteOptions } from '@rehearsal/contract';
import { Item } from '@rehearsal/core';
import { GRPC_CODINGS, GRPC_TYPE, statusTrailers, type GrpcStatus, type WireResponse } from '@rehearsal/http';
import type { Statuses } from './statuses';

export const OK: GrpcStatus = { code: 'OK', message: '' };

const HEADERS = { 'content-type': GRPC_TYPE, 'grpc-accept-encoding': GRPC_CODINGS };

export function replyWith(
  status: GrpcStatus,
  { headers, trailers }: WriteOptions,
  body: Buffer,
): WireResponse {
  return {
    status: 200,
    headers: headers ? { ...HEADERS, ...headers } : HEADERS,
    body,
    trailers: { ...statusTrailers(status), ...trailers },
  };
}

export function failedReading(statuses: Statuses, status: GrpcStatus): Reading {
  const { value, violations } = statuses.read(status);
  return { failed: true, body: Item.fromValue(value), violations };
}
