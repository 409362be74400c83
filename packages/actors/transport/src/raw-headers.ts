import type { Headers } from '@rehearsal/core';

/** Names and values in turn, in the order and spelling in which they travel. Each character stands for one byte. */
export type RawHeaders = readonly string[];

export const NO_HEADERS: RawHeaders = Object.freeze([]);

export function rawHeadersOf(headers: Headers): string[] {
  const raw: string[] = [];
  for (const name in headers) {
    const value = headers[name];
    if (typeof value === 'string') raw.push(name, value);
    else for (const one of value ?? []) raw.push(name, one);
  }
  return raw;
}

/** By name in lower case, with the values of a repeated name in a list. */
export function headersOf(raw: RawHeaders): Record<string, string | string[]> {
  const headers = new Map<string, string | string[]>();
  for (let index = 0; index < raw.length; index += 2) {
    const name = (raw[index] as string).toLowerCase();
    const value = raw[index + 1] as string;
    const known = headers.get(name);
    if (Array.isArray(known)) known.push(value);
    else headers.set(name, known === undefined ? value : [known, value]);
  }
  return Object.fromEntries(headers);
}

/** @param name In lower case. */
export function indexOfHeader(raw: RawHeaders, name: string): number {
  for (let index = 0; index < raw.length; index += 2) {
    const spelt = raw[index] as string;
    if (spelt.length === name.length && spelt.toLowerCase() === name) return index;
  }
  return -1;
}

/** Each header with the value that `change` gives for its name in lower case, or left out for undefined. */
export function mapHeaders(
  raw: RawHeaders,
  change: (name: string, value: string) => string | undefined,
): string[] {
  const changed: string[] = [];
  for (let index = 0; index < raw.length; index += 2) {
    const name = raw[index] as string;
    const value = change(name.toLowerCase(), raw[index + 1] as string);
    if (value !== undefined) changed.push(name, value);
  }
  return changed;
}

/** @param names In lower case. */
export function withoutHeaders(raw: RawHeaders, ...names: string[]): string[] {
  return mapHeaders(raw, (name, value) => (names.includes(name) ? undefined : value));
}

/** With this value in the header's place, or at the end if it has none. */
export function withHeader(raw: RawHeaders, name: string, value: string): string[] {
  const index = indexOfHeader(raw, name.toLowerCase());
  return index < 0 ? [...raw, name, value] : raw.map((old, at) => (at === index + 1 ? value : old));
}

/** The headers for a body that takes the place of another: those that are still right keep their place and spelling. */
export function reframed(raw: RawHeaders, before: Headers, after: Headers, length: number): string[] {
  const isChanged = (name: string): boolean =>
    !['content-length', 'transfer-encoding'].includes(name) && String(before[name]) !== String(after[name]);
  const kept = mapHeaders(raw, (name, value) => (isChanged(name) ? undefined : value));
  const added = rawHeadersOf(Object.fromEntries(Object.entries(after).filter(([name]) => isChanged(name))));
  const isChunked = indexOfHeader(raw, 'transfer-encoding') >= 0;
  return isChunked ? [...kept, ...added] : withHeader([...kept, ...added], 'Content-Length', String(length));
}

/** A head as HTTP/1.1 writes it. */
export function headText(firstLine: string, raw: RawHeaders): string {
  const fields = raw.map((text, index) => (index % 2 === 0 ? `${text}: ` : `${text}\r\n`));
  return `${firstLine}\r\n${fields.join('')}\r\n`;
}

export function sizeOfHeaders(raw: RawHeaders): number {
  return raw.reduce((size, text) => size + text.length, 0);
}
