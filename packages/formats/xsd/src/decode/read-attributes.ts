import { suggest, type PlainObject } from '@rehearsal/support';
import { expandedName, type XmlAttribute, type XmlElement } from '@rehearsal/xml';
import type { Layout } from '../content/layout';
import { isEncodingNamespace, isEnvelopeNamespace, isInstanceNamespace } from '../schema/namespaces';
import { readAttribute } from '../schema/read-attributes';
import { constrainedValue } from '../value-constraint';
import { describeNamespace, type Reader } from './reader';

/** Whether an attribute belongs to XML Schema or SOAP, and not to the data. */
export function isMachinery({ namespace, name }: XmlAttribute, encoded: boolean): boolean {
  if (namespace === '') return encoded && name === 'id';
  return isInstanceNamespace(namespace) || isEnvelopeNamespace(namespace) || isEncodingNamespace(namespace);
}

function readUndeclared(
  layout: Layout | undefined,
  attribute: XmlAttribute,
  element: XmlElement,
  reader: Reader,
): unknown {
  const wildcard = layout?.type.anyAttribute;
  const key = `@${expandedName(attribute)}`;
  if (!wildcard?.admits(attribute.namespace)) {
    const known = [...(layout?.attributesByKey.keys() ?? [])];
    reader.report(
      `is not an attribute of this element.${known.length > 0 ? ` ${suggest(key, known)}` : ''}`,
      key,
    );
    return attribute.value;
  }
  const { model } = reader;
  const node = wildcard.process === 'skip' ? undefined : model.definitions.own('attribute', attribute);
  if (node === undefined) return attribute.value;
  const { type, constraint } = readAttribute(node, model);
  return reader.readText(type, attribute.value, element.scope, constraint, key);
}

/** Adds an element's attributes to `value`, with the defaults of those that are absent. */
export function readAttributes(
  layout: Layout | undefined,
  element: XmlElement,
  value: PlainObject,
  reader: Reader,
): void {
  const fields = layout?.attributes ?? [];
  for (const attribute of element.attributes) {
    const { namespace, name } = attribute;
    let field = fields.find((known) => known.name === name && known.namespace === namespace);
    if (field === undefined && isMachinery(attribute, reader.encoded)) continue;
    if (field === undefined && !layout?.type.anyAttribute?.admits(namespace)) {
      field = layout?.attributesByKey.get(`@${name}`);
      if (field && element.attributes.some((other) => other !== attribute && other.name === name))
        field = undefined;
      if (field)
        reader.reportMendable(
          `is in ${describeNamespace(namespace)}, but belongs in ${describeNamespace(field.namespace)}`,
          field.key,
        );
    }
    if (field)
      value[field.key] = reader.readText(
        field.type,
        attribute.value,
        element.scope,
        field.constraint,
        field.key,
      );
    else {
      const key = `@${expandedName(attribute)}`;
      value[layout?.attributesByKey.has(key) ? `@{}${name}` : key] = readUndeclared(
        layout,
        attribute,
        element,
        reader,
      );
    }
  }
  for (const { key, required, type, constraint } of fields) {
    if (value[key] !== undefined) continue;
    if (required) reader.report('is required, but missing', key);
    if (constraint) value[key] = constrainedValue(type, constraint);
  }
}
