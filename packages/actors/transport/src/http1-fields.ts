import type { OutgoingMessage } from 'node:http';
import { indexOfHeader, mapHeaders, withoutHeaders, type RawHeaders } from './raw-headers';

/** Node takes the bytes of a Content-Disposition that follows a length for UTF-8, so it is given just that. */
function shielded(name: string, value: string): string {
  return name === 'content-disposition' ? (Buffer.from(value) as unknown as string) : value;
}

/** Headers in a form that Node writes byte for byte. It refuses to announce trailers where none can follow. */
export function http1Fields(raw: RawHeaders, isChunked: boolean): string[] {
  const fields = isChunked || indexOfHeader(raw, 'trailer') < 0 ? raw : withoutHeaders(raw, 'trailer');
  return indexOfHeader(fields, 'content-disposition') < 0
    ? (fields as string[])
    : mapHeaders(fields, shielded);
}

export function addTrailers(message: OutgoingMessage, trailers: RawHeaders | undefined): void {
  if (trailers === undefined || trailers.length === 0) return;
  const pairs: [string, string][] = [];
  for (let index = 0; index < trailers.length; index += 2)
    pairs.push([trailers[index] as string, trailers[index + 1] as string]);
  message.addTrailers(pairs);
}
