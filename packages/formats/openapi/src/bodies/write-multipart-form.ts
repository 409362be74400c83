import { parseMediaType, writeMultipart, type WireMessage } from '@rehearsal/http';
import { textOfValue, writeExactJson, type Outline } from '@rehearsal/json-schema';
import { isPlainObject, mapFields, type PlainObject } from '@rehearsal/support';
import type { Media, Serialization } from '../model/operation-model';
import { splitPair } from '../parameters/delimited';
import { IN_QUERY } from '../parameters/escaping';
import { writePairs } from '../parameters/pairs';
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

/** A field's style, which makes parts of it as it would make pairs in a query. Files and JSON have none. */
export function styleOf(
  name: string,
  outline: Outline,
  encoding: Media['encoding'],
): Serialization | undefined {
  const { serialization, contentType } = encoding?.get(name) ?? {};
  const own = outline.field(name);
  const entry = own.entry();
  const isText = own.types.size > 0 && !own.isBinary && !entry.isBinary && !entry.types.has('object');
  return isText && contentType === undefined ? serialization : undefined;
}

export function writeMultipartForm(
  value: PlainObject,
  outline: Outline,
  encoding: Media['encoding'],
  names: FileNames,
): { boundary: string; body: Buffer } {
  const parts = Object.entries(value).flatMap(([name, field]) => {
    const contentType = encoding?.get(name)?.contentType;
    const style = styleOf(name, outline, encoding);
    const own = outline.field(name);
    if (field === null) return [];
    if (style) {
      const pairs = writePairs(name, field, style).map(splitPair);
      return pairs.map(([key, text]) => partOf(IN_QUERY.read(key), IN_QUERY.read(text), own));
    }
    if (!Array.isArray(field)) return [partOf(name, field, own, contentType, names.get(field))];
    return field.map((entry) => partOf(name, entry, own.entry(), contentType, names.get(entry)));
  });
  return writeMultipart(parts);
}
