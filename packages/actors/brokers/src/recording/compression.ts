import type { Headers } from '@rehearsal/core';
import { compressed, compressionIn, decompressedBody, headerOf, type Compression } from '@rehearsal/http';
import type { BrokerEvent } from '../broker-event';

const NONE: readonly string[] = [];
const CODING = /^(x-)?gzip$|^(deflate|br|zstd|snappy|lz4|zip|bzip2|compress)$/;

/** Clients also put a charset in `content-encoding`, alone or as in `gzip:UTF-8`. MQTT 3.1.1 has only the bytes to go by. */
export function codingsOf(payload: Buffer, headers: Headers): readonly string[] {
  const stated = headerOf(headers, 'content-encoding')
    ?.toLowerCase()
    .split(/[\s,:;]+/)
    .filter((word) => CODING.test(word));
  if (stated?.length) return stated;
  const coding = compressionIn(payload);
  return coding ? [coding] : NONE;
}

/** Throws `ProtocolError` or `LimitError`. */
export function uncompressed({ payload, headers }: Omit<BrokerEvent, 'topic'>, maxBodyBytes: number): Buffer {
  const codings = codingsOf(payload, headers);
  if (codings.length === 0) return payload;
  return decompressedBody({ headers: { 'content-encoding': codings.join() }, body: payload }, maxBodyBytes);
}

/** Other bytes, compressed as those of the event were. */
export function compressedLike({ payload, headers }: BrokerEvent, bytes: Buffer): Buffer {
  return codingsOf(payload, headers).reduce(
    (body, coding) => compressed({ headers: {}, body }, coding.replace('x-', '') as Compression).body,
    bytes,
  );
}
