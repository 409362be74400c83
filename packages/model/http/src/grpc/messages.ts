import type { Headers } from '@rehearsal/core';
import { ProtocolError, UsageError } from '@rehearsal/support';
import { compressed, decompressedBody, type Compression } from '../compression';
import { headerOf } from '../wire';

/** Each message follows one byte that says whether it is compressed, and four for its length. */
export const PREFIX_BYTES = 5;

export const GRPC_TYPE = 'application/grpc';
export const GRPC_CODINGS = 'identity,gzip,deflate';

/** gRPC-Web is another protocol, whose status travels in the body. */
export function isGrpc(headers: Headers): boolean {
  const type = headers['content-type'];
  return type === GRPC_TYPE || (typeof type === 'string' && /^application\/grpc\s*([+;]|$)/i.test(type));
}

export function grpcCodingOf(headers: Headers): string | undefined {
  const coding = headerOf(headers, 'grpc-encoding')?.toLowerCase();
  return coding === 'identity' ? undefined : coding;
}

export function isGrpcCoding(coding: string | undefined): coding is Compression {
  return coding === 'gzip' || coding === 'deflate';
}

export function checkGrpcCompression(coding: Compression | undefined): void {
  if (coding === undefined || isGrpcCoding(coding)) return;
  throw new UsageError(`gRPC compresses with gzip or deflate, not ${String(coding)}.`);
}

/** One message as it travels. */
export function prefixed(payload: Buffer, coding?: Compression): Buffer {
  const body = coding ? compressed({ headers: {}, body: payload }, coding).body : payload;
  const bytes = Buffer.allocUnsafe(PREFIX_BYTES + body.length);
  bytes[0] = coding ? 1 : 0;
  bytes.writeUInt32BE(body.length, 1);
  body.copy(bytes, PREFIX_BYTES);
  return bytes;
}

/** The payload of one whole message that has its prefix. Throws `ProtocolError` or `LimitError`. */
export function payloadOf(message: Buffer, headers: Headers, maxBytes: number): Buffer {
  const [flag, body] = [message[0], message.subarray(PREFIX_BYTES)];
  if (flag === 0) return body;
  if (flag !== 1) throw new ProtocolError(`A gRPC message begins with the byte 0 or 1, not ${flag}.`);
  const coding = grpcCodingOf(headers);
  if (coding === undefined)
    throw new ProtocolError('The message is marked as compressed, but no grpc-encoding says how.');
  if (!isGrpcCoding(coding)) throw new ProtocolError(`The grpc-encoding "${coding}" is not supported.`);
  return decompressedBody({ headers: { 'content-encoding': coding }, body }, maxBytes);
}

/** The size of the message with which `bytes` begin, with its prefix. Undefined until that is whole. */
export function messageSizeAt(bytes: Buffer): number | undefined {
  return bytes.length < PREFIX_BYTES ? undefined : PREFIX_BYTES + bytes.readUInt32BE(1);
}
