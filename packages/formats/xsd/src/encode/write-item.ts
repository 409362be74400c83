import type { Item } from '@rehearsal/core';
import { resolvePrefix, writeXml, type QualifiedName, type XmlElement } from '@rehearsal/xml';
import { readElement } from '../decode/read-element';
import { Reader } from '../decode/reader';
import type { ElementDeclaration } from '../schema/components';
import { writeElement } from './write-element';
import type { Writer } from './writer';

function renamed(element: XmlElement, { namespace, name }: QualifiedName): XmlElement {
  if (element.namespace === namespace) return element.name === name ? element : { ...element, name };
  let prefix = namespace === '' ? '' : 'item';
  while (prefix !== '' && resolvePrefix(element.scope, prefix) !== undefined) prefix += '_';
  return { ...element, namespace, name, prefix, scope: { prefix, namespace, outer: element.scope } };
}

/**
 * Writes an item under the name that the schema gives its place. Its XML goes out as it is, unless only namespaces
 * or order are amiss and its plain value says all that it does: then it is written anew, as the schema wants it.
 */
export function writeItem(declaration: ElementDeclaration, item: Item, writer: Writer): string {
  if (item.element === undefined) return writeElement(declaration, item.value, writer);
  const element = renamed(item.element, declaration);
  const reader = new Reader(writer.model, writer.encoded);
  const value = readElement(declaration, element, reader);
  const isMendable = reader.mendable === reader.violations.length && !reader.isLossy;
  if (isMendable && (reader.mendable > 0 || writer.encoded)) return writeElement(declaration, value, writer);
  for (const { path, message } of reader.violations) writer.report(message, path);
  return writeXml(element);
}
