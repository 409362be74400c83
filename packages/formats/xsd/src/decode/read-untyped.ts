import { getField, setField, type PlainObject } from '@rehearsal/support';
import { textOf, type XmlElement } from '@rehearsal/xml';
import { TEXT_KEY } from '../content/layout';
import { UNDECLARED } from '../content/wildcard-element';
import { arrayOf } from '../schema/encoding-types';
import { isEncodingNamespace } from '../schema/namespaces';
import { readArray } from './read-array';
import { isMachinery } from './read-attributes';
import { readElement } from './read-element';
import type { Reader } from './reader';

/** The arrays that stand for a repeated name, as against a value that is an array itself. */
const repetitions = new WeakSet<unknown[]>();

/** With no schema to say which names repeat, a name becomes an array when it does. */
export function addUntyped(value: PlainObject, name: string, entry: unknown): void {
  const earlier = getField(value, name);
  if (earlier === undefined) return setField(value, name, entry);
  if (Array.isArray(earlier) && repetitions.has(earlier)) return void earlier.push(entry);
  const entries = [earlier, entry];
  repetitions.add(entries);
  setField(value, name, entries);
}

/** The content of `anyType`: by local names, and text unless an `xsi:type` says otherwise. */
export function readUntyped(element: XmlElement, reader: Reader): unknown {
  const arrayMark = element.attributes.find(
    ({ namespace, name }) => isEncodingNamespace(namespace) && /^(arrayType|itemType|arraySize)$/.test(name),
  );
  if (arrayMark) return readArray(arrayOf(arrayMark.namespace, UNDECLARED.type), element, reader);

  const attributes = element.attributes.filter((attribute) => !isMachinery(attribute, reader.encoded));
  const children = element.children.filter((child) => typeof child !== 'string');
  const text = textOf(element);
  if (attributes.length === 0 && children.length === 0) return text;

  reader.isLossy = true;
  const value: PlainObject = {};
  for (const attribute of attributes) value[`@${attribute.name}`] = attribute.value;
  for (const child of children) {
    const since = reader.violations.length;
    addUntyped(value, child.name, readElement(UNDECLARED, child, reader));
    reader.nest(since, child.name);
  }
  if ((children.length === 0 ? text : text.trim()) !== '') value[TEXT_KEY] = text;
  return value;
}
