import type { Reading, WriteOptions } from '@rehearsal/contract';
import { Item, type Headers } from '@rehearsal/core';
import { GRPC_CODINGS, GRPC_TYPE, statusTrailers, type GrpcStatus, type WireResponse } from '@rehearsal/http';
import type { Statuses } from './statuses';

export const OK: GrpcStatus = { code: 'OK', message: '' };

const HEADERS = { 'content-type': GRPC_TYPE, 'grpc-accept-encoding': GRPC_CODINGS };
const OF_THE_PROTOCOL = /^(content-(type|length)|date|trailer|grpc-(status.*|message|(accept-)?encoding))$/;

/** What an application has put among these fields. */
export function metadataIn(fields: Headers): Headers {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !OF_THE_PROTOCOL.test(name)));
}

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
