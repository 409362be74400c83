import { decodeText, isPlainObject, mapFields, ProtocolError, type PlainObject } from '@rehearsal/core';
import { headerOf, parseMediaType, readMultipart, writeMultipart, type WireMessage } from '@rehearsal/http';
import { parseExactJson } from '../json/parse-json';
import { writeExactJson } from '../json/write-json';
import type { FieldEncoding, Media } from '../model/operation-model';
import { joinValue, splitValue } from '../parameters/delimited';
import { IN_HEADER } from '../parameters/escaping';
import { textOfValue, typedText } from '../parameters/typed-text';
import { memo } from '../schema/memo';
import type { Outline } from '../schema/outline';
import { withEmptyArrays } from './form';
import { concreteType, formatOf, isNamedFile, type NamedFile } from './media-types';

export type FileNames = Map<unknown, NamedFile>;

/** The form with each `{ filename, content }` as bare bytes, which `names` then knows. */
export function withBareFiles(input: unknown, outline: Outline, names: FileNames): unknown {
  const bare = (value: unknown, field: Outline): unknown => {
    if (Array.isArray(value)) return value.map((entry) => bare(entry, field.entry()));
    if (!isNamedFile(value) || field.types.has('object')) return value;
    const bytes = Buffer.from(value.content);
    names.set(bytes, value);
    return bytes;
  };
  return isPlainObject(input) ? mapFields(input, (value, name) => bare(value, outline.field(name))) : input;
}

/** As browsers do it, which is what servers undo. */
function quoted(text: string): string {
  return `"${text.replace(/["\r\n]/g, encodeURIComponent).replaceAll('\\', '\\\\')}"`;
}

function partOf(
  name: string,
  value: unknown,
  outline: Outline,
  declared?: string,
  file?: NamedFile,
): WireMessage {
  const isFile = Buffer.isBuffer(value) || outline.isBinary;
  const usual = isFile || isPlainObject(value) || Array.isArray(value) ? '*/*' : undefined;
  const range = file?.contentType ?? declared ?? usual;
  const type = range && concreteType(range, value, outline);
  const isJson = !isFile && formatOf(parseMediaType(type).type) === 'json';
  const filename = isFile ? `; filename=${quoted(file?.filename ?? name)}` : '';
  return {
    headers: {
      'Content-Disposition': `form-data; name=${quoted(name)}${filename}`,
      ...(type && { 'Content-Type': type }),
    },
    body: Buffer.isBuffer(value) ? value : Buffer.from(isJson ? writeExactJson(value) : textOfValue(value)),
  };
}

export function writeMultipartForm(
  value: PlainObject,
  outline: Outline,
  encoding: Media['encoding'],
  names: FileNames,
): { boundary: string; body: Buffer } {
  const parts = Object.entries(value).flatMap(([name, field]) => {
    const { serialization, contentType } = encoding?.get(name) ?? {};
    const own = outline.field(name);
    if (field === null) return [];
    if (!Array.isArray(field)) return [partOf(name, field, own, contentType, names.get(field))];
    if (serialization?.explode === false && !own.entry().isBinary)
      return [partOf(name, joinValue(field, serialization, IN_HEADER), own)];
    return field.map((entry) => partOf(name, entry, own.entry(), contentType, names.get(entry)));
  });
  return writeMultipart(parts);
}

function readField(parts: WireMessage[], outline: Outline, maxDepth: number, how?: FieldEncoding): unknown {
  const isArray = outline.types.has('array');
  const each = isArray ? outline.entry() : outline;
  const values = parts.flatMap(({ headers, body }): unknown[] => {
    const { type, parameters } = parseMediaType(headerOf(headers, 'content-type'));
    const isFile = /;\s*filename\*?=/i.test(headerOf(headers, 'content-disposition') ?? '');
    if (each.isBinary || (isFile && each.types.size === 0)) return [body];
    const text = decodeText(body, parameters.get('charset') ?? 'utf-8');
    if (formatOf(type) === 'json') {
      const value = parseExactJson(text, maxDepth);
      return isArray && Array.isArray(value) && !each.types.has('array') ? value : [value];
    }
    if (!isArray || how?.serialization?.explode !== false) return [typedText(text, each, maxDepth)];
    return [typedText(splitValue(text, how.serialization, outline, IN_HEADER), outline, maxDepth)].flat();
  });
  return isArray || values.length > 1 ? values : values[0];
}

/** Throws `ProtocolError` or `LimitError`. */
export function readMultipartForm(
  bytes: Buffer,
  boundary: string | undefined,
  outline: Outline,
  encoding: Media['encoding'],
  maxDepth: number,
): PlainObject {
  const byName = new Map<string, WireMessage[]>();
  for (const part of readMultipart(bytes, boundary)) {
    const name = parseMediaType(headerOf(part.headers, 'content-disposition')).parameters.get('name');
    if (name === undefined)
      throw new ProtocolError('A part of the form has no name in its Content-Disposition.');
    memo(byName, name.replace(/%(22|0D|0A)/g, decodeURIComponent), () => []).push(part);
  }
  const fields = [...byName].map(([name, parts]) => [
    name,
    readField(parts, outline.field(name), maxDepth, encoding?.get(name)),
  ]);
  return withEmptyArrays(Object.fromEntries(fields) as PlainObject, outline);
}
