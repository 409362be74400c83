import { setField } from '@rehearsal/support';
import { attributeOf, childElements, textOf, XSI_NAMESPACE, type XmlElement } from './xml-element';

export function isNil(element: XmlElement): boolean {
  const nil = attributeOf(element, 'nil', XSI_NAMESPACE)?.trim();
  return nil === 'true' || nil === '1';
}

/** The plain view of an element that no schema describes: leaves are strings, and repeated names are arrays. */
export function untypedValue(element: XmlElement): unknown {
  if (isNil(element)) return null;
  const children = childElements(element);
  const attributes = element.attributes.filter(({ namespace }) => namespace !== XSI_NAMESPACE);
  const text = textOf(element);
  if (children.length === 0 && attributes.length === 0) return text;

  const value: Record<string, unknown> = {};
  for (const attribute of attributes) value[`@${attribute.name}`] = attribute.value;
  for (const child of children) {
    const earlier = Object.hasOwn(value, child.name) ? value[child.name] : undefined;
    if (Array.isArray(earlier)) earlier.push(untypedValue(child));
    else
      setField(
        value,
        child.name,
        earlier === undefined ? untypedValue(child) : [earlier, untypedValue(child)],
      );
  }
  if ((children.length === 0 ? text : text.trim()) !== '') value['#text'] = text;
  return value;
}
