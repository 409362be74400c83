import { parseMediaType } from '@rehearsal/http';
import type { Outline } from '@rehearsal/json-schema';
import { decodeText, encodeText, isPlainObject, type TextFormat } from '@rehearsal/support';

/** In the order that we prefer them. */
export const FORMATS = ['json', 'form', 'multipart', 'xml', 'text', 'bytes'] as const;

export type Format = (typeof FORMATS)[number];

const TEXTUAL = /^text\/|[/+](x-)?(yaml|ndjson|jsonl|javascript|graphql|jwt|sql|csv)$/;

/** `type` has no parameters. */
export function formatOf(type: string): Format {
  if (/[/+]json$|\/x-amz-json/.test(type)) return 'json';
  if (/[/+]xml$/.test(type)) return 'xml';
  if (type === 'application/x-www-form-urlencoded') return 'form';
  if (type === 'multipart/form-data') return 'multipart';
  return TEXTUAL.test(type) ? 'text' : 'bytes';
}

function textFormatOf(type: string): TextFormat {
  const format = formatOf(type);
  return format === 'json' || format === 'xml' ? format : 'text';
}

/** Throws `EncodingError`. */
export function charsetOf(contentType: string): string | undefined {
  return parseMediaType(contentType).parameters.get('charset');
}

export function decodeBody(bytes: Buffer, contentType: string | undefined): string {
  const { type, parameters } = parseMediaType(contentType);
  return decodeText(bytes, textFormatOf(type), parameters.get('charset'));
}

export function encodeBody(text: string, contentType: string | undefined): Buffer {
  const { type, parameters } = parseMediaType(contentType);
  return encodeText(text, textFormatOf(type), parameters.get('charset'));
}

/** How closely a range such as `image/*` names a type: 0 if it does not cover it. */
export function closeness(range: string, type: string): number {
  if (range === type) return 3;
  const [start = '', end] = range.split('*');
  if (end === undefined) return 0;
  return start === '' ? 1 : type.startsWith(start) && type.endsWith(end) ? 2 : 0;
}

function usualTypeOf(value: unknown, outline: Outline): string {
  if (outline.isBinary || value instanceof Uint8Array || Buffer.isBuffer(value))
    return 'application/octet-stream';
  const hasFile = isPlainObject(value) && outline.types.size === 0 && Object.values(value).some(isFile);
  if (hasFile) return 'multipart/form-data';
  return typeof value === 'string' ? 'text/plain' : 'application/json';
}

/** A type within the declared range that suits the value. */
export function concreteType(declared: string, value: unknown, outline: Outline): string {
  const range = parseMediaType(declared).type;
  if (!range.includes('*')) return declared;
  const candidates = [usualTypeOf(value, outline), 'application/json', 'text/plain', 'image/png'];
  const known = [...candidates, 'multipart/form-data'].find((type) => closeness(range, type) > 0);
  return known ?? range.replace('*', range.endsWith('*') ? 'octet-stream' : 'vnd.api');
}

/** A multipart field's bytes with what to say of them. */
export interface NamedFile {
  readonly content: Buffer | string;
  readonly filename: string;
  readonly contentType?: string;
}

export function isNamedFile(value: unknown): value is NamedFile {
  if (!isPlainObject(value) || typeof value.filename !== 'string') return false;
  return Buffer.isBuffer(value.content) || typeof value.content === 'string';
}

function isFile(value: unknown): boolean {
  return [value].flat().some((one) => Buffer.isBuffer(isNamedFile(one) ? one.content : one));
}

/** How much an `Accept` header wants a type, from 0 to 1. */
export function qualityOf(accept: string, type: string): number {
  const [best] = accept
    .split(',')
    .map((entry) => parseMediaType(entry))
    .filter((range) => closeness(range.type, type) > 0)
    .sort((left, right) => closeness(right.type, type) - closeness(left.type, type));
  return best === undefined ? 0 : Number(best.parameters.get('q') ?? 1) || 0;
}
