import { ProtocolError } from '@rehearsal/support';
import { versionOf, type Api } from './api';
import { ApiVersions } from './apis/cluster';
import { Reader, Writer } from './bytes';
import { nullableString, readTags, writeTags, type Draft } from './fields';

const CLASSIC = { number: 0, isFlexible: false };

export interface RequestHead {
  readonly key: number;
  readonly version: number;
  readonly correlationId: number;
  readonly clientId: string | null;
}

/** With the four bytes that state it. Undefined if these have yet to come. */
export function frameSize(bytes: Buffer): number | undefined {
  return bytes.length < 4 ? undefined : bytes.readUInt32BE() + 4;
}

function takeHead(reader: Reader): RequestHead {
  return {
    key: reader.integer(2),
    version: reader.integer(2),
    correlationId: reader.integer(4),
    clientId: nullableString.read(reader, CLASSIC),
  };
}

export function readHead(frame: Buffer): RequestHead {
  return takeHead(new Reader(frame, 4));
}

export function correlationIdOf(response: Buffer): number {
  return new Reader(response, 4).integer(4);
}

function naming<Value>(what: string, version: number, read: () => Value): Value {
  try {
    return read();
  } catch (cause) {
    if (!(cause instanceof ProtocolError)) throw cause;
    throw new ProtocolError(`${cause.message} It is ${what}, in version ${version}.`, { cause });
  }
}

export function readRequest<Request>(api: Api<Request>, frame: Buffer): Request {
  const reader = new Reader(frame, 4);
  const version = versionOf(api, takeHead(reader).version);
  return naming(`a request of ${api.name}`, version.number, () => {
    if (version.isFlexible) readTags(reader);
    return api.request.read(reader, version);
  });
}

export function readResponse<Response>(
  api: Api<unknown, Response>,
  head: RequestHead,
  frame: Buffer,
): Response {
  const reader = new Reader(frame, 8);
  return naming(`a response to ${api.name}`, head.version, () => {
    if (hasResponseTags(api, head)) readTags(reader);
    return api.response.read(reader, versionOf(api, head.version));
  });
}

export function writeRequest<Request>(api: Api<Request>, head: RequestHead, request: Draft<Request>): Buffer {
  const version = versionOf(api, head.version);
  return framed((writer) => {
    writer.integer(2, head.key);
    writer.integer(2, head.version);
    writer.integer(4, head.correlationId);
    nullableString.write(writer, head.clientId, CLASSIC);
    if (version.isFlexible) writeTags(writer, undefined);
    api.request.write(writer, request as Request, version);
  });
}

export function writeResponse<Response>(
  api: Api<unknown, Response>,
  head: RequestHead,
  response: Draft<Response>,
): Buffer {
  return framed((writer) => {
    writer.integer(4, head.correlationId);
    if (hasResponseTags(api, head)) writeTags(writer, undefined);
    api.response.write(writer, response as Response, versionOf(api, head.version));
  });
}

/** A client must be able to read the versions before it knows any. */
function hasResponseTags(api: Api, { version }: RequestHead): boolean {
  return version >= api.flexibleSince && api.key !== ApiVersions.key;
}

function framed(write: (writer: Writer) => void): Buffer {
  const writer = new Writer();
  writer.integer(4, 0);
  write(writer);
  const frame = writer.written;
  frame.writeUInt32BE(frame.length - 4);
  return frame;
}
