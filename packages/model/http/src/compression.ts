import { isUtf8 } from 'node:buffer';
import zlib from 'node:zlib';
import { codingNameOf } from '@rehearsal/core';
import { codeOf, LimitError, messageOf, ProtocolError, suggest, UsageError } from '@rehearsal/support';
import type { WireMessage } from './wire';

export type Compression = 'gzip' | 'deflate' | 'br';

type Inflate = (bytes: Buffer, options: { maxOutputLength: number }) => Buffer;

/** Some servers send `deflate` without its zlib wrapper, whose first byte ends in 8. */
const inflateEitherWay: Inflate = (bytes, options) =>
  ((bytes[0] ?? 0) & 0x0f) === 8 ? zlib.inflateSync(bytes, options) : zlib.inflateRawSync(bytes, options);

const INFLATERS = new Map<string, Inflate>([
  ['gzip', zlib.gunzipSync],
  ['x-gzip', zlib.gunzipSync],
  ['deflate', inflateEitherWay],
  ['br', zlib.brotliDecompressSync],
  ['identity', (bytes) => bytes],
]);

/** What follows `x` in zlib's header, by the level of compression. */
const ZLIB_LEVELS = [0x01, 0x5e, 0x9c, 0xda];

/** The compression that bytes begin as. A text may begin with `x^` too. */
export function compressionIn(bytes: Buffer): Compression | undefined {
  if (bytes[0] === 0x1f && bytes[1] === 0x8b && bytes[2] === 8) return 'gzip';
  return bytes[0] === 0x78 && ZLIB_LEVELS.includes(bytes[1] ?? 0) && !isUtf8(bytes) ? 'deflate' : undefined;
}

export function bodyTooLarge(maxBodyBytes: number, when = ''): LimitError {
  return new LimitError(`The body is larger than ${maxBodyBytes} bytes${when}. Raise limits.maxBodyBytes.`);
}

/** The body with its `Content-Encoding` undone. Throws `ProtocolError` or `LimitError`. */
export function decompressedBody({ headers, body }: WireMessage, maxBodyBytes: number): Buffer {
  const codings = codingNameOf(headers);
  if (!codings || body.length === 0) return body;
  return codings.split(/\s*,\s*/).reduceRight((bytes, coding) => {
    const inflate = INFLATERS.get(coding);
    if (inflate === undefined) throw new ProtocolError(`The content encoding "${coding}" is not supported.`);
    try {
      return inflate(bytes, { maxOutputLength: Math.max(maxBodyBytes, 1) });
    } catch (error) {
      if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw bodyTooLarge(maxBodyBytes, ' after decompression');
      throw new ProtocolError(`The body is not valid ${coding}: ${messageOf(error)}.`, { cause: error });
    }
  }, body);
}

export function checkCompression(coding: Compression | undefined): void {
  const known = ['gzip', 'deflate', 'br'];
  if (coding !== undefined && !known.includes(coding))
    throw new UsageError(`There is no compression "${coding}". ${suggest(String(coding), known)}`);
}

export function compressed<Wire extends WireMessage>(message: Wire, coding: Compression): Wire {
  const deflate = { gzip: zlib.gzipSync, deflate: zlib.deflateSync, br: zlib.brotliCompressSync }[coding];
  return {
    ...message,
    headers: { ...message.headers, 'content-encoding': coding },
    body: deflate(message.body),
  };
}
