import type { Headers } from '@rehearsal/core';
import type { Compression } from '../compression';
import { headerOf } from '../wire';

const OF_THE_PROTOCOL = /^(content-(type|length)|date|trailer|grpc-(status.*|message|(accept-)?encoding))$/;

/** What an application has put among these fields of a reply. */
export function metadataIn(fields: Headers): Headers {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !OF_THE_PROTOCOL.test(name)));
}

export function hasMetadata(fields: Headers): boolean {
  return Object.keys(fields).some((name) => !OF_THE_PROTOCOL.test(name));
}

/** Whether the caller who sent these headers can read messages in this compression. */
export function acceptsGrpcCoding(headers: Headers, coding: Compression): boolean {
  const accepted = headerOf(headers, 'grpc-accept-encoding') ?? '';
  return accepted.split(',').some((one) => one.trim().toLowerCase() === coding);
}
