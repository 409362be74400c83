import { escapeText } from '@rehearsal/xml';
import type { ArrayType, ElementDeclaration, Type } from '../schema/components';
import { ENCODING_12, isEncodingNamespace } from '../schema/namespaces';
import { mismatch, roughText } from '../simple/simple-codec';
import { writeElement } from './write-element';
import type { Writer } from './writer';

/** `xsd:int`, or `xsd:int[]` for items that are arrays with no name of their own. */
function itemTypeName(type: Type, writer: Writer): string {
  if (type.kind !== 'array' || !isEncodingNamespace(type.name?.namespace ?? '')) return writer.typeName(type);
  return `${itemTypeName(type.item.type(), writer)}[${','.repeat(type.dimensions - 1)}]`;
}

/** Writes the cells in row order, and notes the size of each dimension. */
function writeCells(type: ArrayType, value: unknown, axis: number, sizes: number[], writer: Writer): string {
  if (axis === type.dimensions) return writeElement(type.item, value, writer);
  if (!Array.isArray(value)) {
    writer.report(mismatch('an array', value));
    return escapeText(roughText(value));
  }
  const size = (sizes[axis] ??= value.length);
  if (size !== value.length)
    writer.report(`must have ${size} entries like the first row, but has ${value.length}`);
  let xml = '';
  for (let index = 0; index < value.length; index++) {
    const since = writer.violations.length;
    xml += writeCells(type, value[index], axis + 1, sizes, writer);
    writer.nest(since, '', index);
  }
  return xml;
}

/** A SOAP-encoded array. */
export function writeArray(
  declaration: ElementDeclaration,
  type: ArrayType,
  value: unknown,
  typed: string,
  writer: Writer,
): string {
  const found: number[] = [];
  const content = writeCells(type, value, 0, found, writer);
  const sizes = Array.from({ length: type.dimensions }, (_, axis) => found[axis] ?? 0);
  const attribute = (name: string, text: string): string =>
    writer.attribute({ namespace: type.encoding, name }, text);
  const description =
    type.encoding === ENCODING_12
      ? attribute('itemType', writer.typeName(type.item.type())) + attribute('arraySize', sizes.join(' '))
      : attribute('arrayType', `${itemTypeName(type.item.type(), writer)}[${sizes.join()}]`);
  return writer.element(declaration, typed + description, content);
}
