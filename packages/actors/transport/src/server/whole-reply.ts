import type { WireResponse } from '@rehearsal/http';

/** The headers of a whole reply. One to HEAD that has no body of its own keeps the length that it states. */
export function wholeReplyHeaders(method: string, { status, headers, body }: WireResponse): string[] {
  const statesLength = method === 'HEAD' && body.length === 0 && headers['content-length'] !== undefined;
  const setsLength = status !== 204 && status !== 304 && !statesLength;
  const raw = setsLength ? ['content-length', String(body.length)] : [];
  for (const name in headers) {
    const value = headers[name];
    if (value === undefined || (setsLength && name === 'content-length')) continue;
    if (Array.isArray(value)) for (const one of value) raw.push(name, one);
    else raw.push(name, value);
  }
  return raw;
}
