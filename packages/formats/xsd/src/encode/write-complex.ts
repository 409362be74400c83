import { Item } from '@rehearsal/core';
import type { PlainObject } from '@rehearsal/support';
import { escapeText } from '@rehearsal/xml';
import { NIL_KEY, TEXT_KEY, TYPE_KEY, type Layout } from '../content/layout';
import { ANY_SIMPLE_TYPE } from '../schema/built-in-types';
import type { ElementDeclaration } from '../schema/components';
import { mismatch, roughText } from '../simple/simple-codec';
import { constrainedValue } from '../value-constraint';
import { ChildWriter } from './child-writer';
import { undeclaredAttribute, undeclaredElements } from './undeclared-fields';
import { nilAttribute, simpleContent } from './write-element';
import type { Writer } from './writer';

/** An object whose own fields are data: a literal or a class's instance, but no array, date, map or buffer. */
export function isRecord(value: unknown): value is PlainObject {
  return (
    typeof value === 'object' &&
    Object.prototype.toString.call(value) === '[object Object]' &&
    !(value instanceof Item)
  );
}

function declaredAttributes({ attributes }: Layout, fields: PlainObject, writer: Writer): string {
  let xml = '';
  for (const attribute of attributes) {
    const { key, type, required, constraint } = attribute;
    let given = fields[key];
    if (given === undefined && required && constraint?.fixed) given = constrainedValue(type, constraint);
    if (given !== undefined) xml += writer.attribute(attribute, writer.text(type, given, constraint, key));
    else if (required) writer.report('is required, but missing', key);
  }
  return xml;
}

/** Writes the attributes and the content of a complex type. Gives the two apart, since a body has no tag of its own. */
export function complexParts(
  declaration: ElementDeclaration,
  layout: Layout,
  value: unknown,
  writer: Writer,
): [attributes: string, content: string] {
  const { type, content } = layout;
  const takesText = type.text !== undefined || (type.mixed && typeof value === 'string');
  const fields = isRecord(value) ? value : takesText ? { [TEXT_KEY]: value } : undefined;
  if (fields === undefined) {
    const keys = [...content.byKey.keys(), ...layout.attributesByKey.keys()];
    const listed =
      keys.length === 0 ? 'no fields' : `${keys.slice(0, 8).join(', ')}${keys.length > 8 ? ', ...' : ''}`;
    writer.report(mismatch(`an object (with ${listed})`, value));
    return ['', escapeText(roughText(value))];
  }

  let attributes = layout.attributes.length === 0 ? '' : declaredAttributes(layout, fields, writer);
  const children = new ChildWriter(layout, writer);
  let text: unknown;
  let isNil = false;
  for (const key of Object.keys(fields)) {
    const given = fields[key];
    if (given === undefined) continue;
    const slot = content.byKey.get(key);
    if (slot) children.add(slot, given);
    else if (key === TEXT_KEY) text = given;
    else if (key === NIL_KEY) isNil = given === true;
    else if (!key.startsWith('@')) undeclaredElements({ declaration, layout, fields }, key, children, writer);
    else if (key !== TYPE_KEY && !layout.attributesByKey.has(key))
      attributes += undeclaredAttribute(layout, key, given, writer);
  }

  if (isNil) {
    if (text !== undefined || !children.isEmpty) writer.report('is nil, but has content');
    return [attributes + nilAttribute(declaration, writer), ''];
  }
  if (type.text)
    return [
      attributes,
      simpleContent(declaration, type.text, text === undefined ? '' : text, writer) + children.write(),
    ];
  if (text === undefined) return [attributes, children.write()];
  if (!type.mixed) writer.report('has text, where only elements are allowed');
  return [attributes, escapeText(writer.text(ANY_SIMPLE_TYPE, text, undefined, TEXT_KEY)) + children.write()];
}

export function writeComplex(
  declaration: ElementDeclaration,
  layout: Layout,
  value: unknown,
  typed: string,
  writer: Writer,
): string {
  const [attributes, content] = complexParts(declaration, layout, value, writer);
  return writer.element(declaration, typed + attributes, content);
}
