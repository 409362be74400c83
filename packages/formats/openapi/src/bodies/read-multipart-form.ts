import { headerOf, parseMediaType, readMultipart, type WireMessage } from '@rehearsal/http';
import { memo, parseExactJson, typedText, withEmptyArrays, type Outline } from '@rehearsal/json-schema';
import { EncodingError, ProtocolError, setField, type PlainObject } from '@rehearsal/support';
import type { Media } from '../model/operation-model';
import { EXPLODED, Pairs, writePairs } from '../parameters/pairs';
import { decodeBody, formatOf } from './media-types';
import { styleOf } from './write-multipart-form';

function nameOf(headers: WireMessage['headers']): string | undefined {
  return parseMediaType(headerOf(headers, 'content-disposition')).parameters.get('name');
}

function textOfPart({ headers, body }: WireMessage): string {
  try {
    return decodeBody(body, headerOf(headers, 'content-type'));
  } catch (error) {
    if (!(error instanceof EncodingError)) throw error;
    throw new EncodingError(`has a part "${nameOf(headers)}" that ${error.problem}`, error.line);
  }
}

function readField(parts: WireMessage[], outline: Outline, maxDepth: number): unknown {
  const isArray = outline.types.has('array');
  const each = isArray ? outline.entry() : outline;
  const values = parts.flatMap((part): unknown[] => {
    const isFile = /;\s*filename\*?=/i.test(headerOf(part.headers, 'content-disposition') ?? '');
    if (each.isBinary || (isFile && each.types.size === 0)) return [part.body];
    const isJson = formatOf(parseMediaType(headerOf(part.headers, 'content-type')).type) === 'json';
    if (!isJson) return [typedText(textOfPart(part), each, maxDepth)];
    const value = parseExactJson(textOfPart(part), maxDepth);
    return isArray && Array.isArray(value) && !each.types.has('array') ? value : [value];
  });
  return isArray || values.length > 1 ? values : values[0];
}

function partsByName(parts: readonly WireMessage[]): Map<string, WireMessage[]> {
  const byName = new Map<string, WireMessage[]>();
  for (const part of parts) {
    const name = nameOf(part.headers);
    if (name === undefined)
      throw new ProtocolError('A part of the form has no name in its Content-Disposition.');
    memo(byName, name.replace(/%(22|0D|0A)/g, decodeURIComponent), () => []).push(part);
  }
  return byName;
}

/** Throws `ProtocolError` or `LimitError`. */
export function readMultipartForm(
  bytes: Buffer,
  boundary: string | undefined,
  outline: Outline,
  encoding: Media['encoding'],
  maxDepth: number,
): PlainObject {
  const byName = partsByName(readMultipart(bytes, boundary));
  const styled = [...outline.fieldNames].flatMap((name) => {
    const style = styleOf(name, outline, encoding);
    return style ? [{ name, style, own: outline.field(name) }] : [];
  });
  const mayBeStyled = (name: string): boolean =>
    styled.length > 0 && (!outline.fieldNames.has(name) || styled.some((field) => field.name === name));
  const pairs = new Pairs(
    [...byName]
      .filter(([name]) => mayBeStyled(name))
      .flatMap(([name, parts]) => parts.flatMap((part) => writePairs(name, textOfPart(part), EXPLODED))),
  );
  const isSpread = ({ style, own }: (typeof styled)[number]): number => Number(Pairs.isSpread(style, own));
  const fields: PlainObject = {};
  for (const { name, style, own } of styled.sort((left, right) => isSpread(left) - isSpread(right))) {
    const tree = pairs.take(name, style, own);
    if (tree !== undefined) setField(fields, name, typedText(tree, own, maxDepth));
  }
  const left = pairs.takeRest();
  for (const [name, parts] of byName) {
    if (!mayBeStyled(name) || Object.hasOwn(left, name))
      setField(fields, name, readField(parts, outline.field(name), maxDepth));
  }
  return withEmptyArrays(fields, outline);
}
