import { getField, isPlainObject } from '@rehearsal/support';
import { childElements, expandedName, untypedValue, type XmlElement } from '@rehearsal/xml';

function isEncodedArray({ attributes }: XmlElement): boolean {
  return attributes.some(
    ({ name, namespace }) => namespace !== '' && /^(arrayType|itemType|arraySize)$/.test(name),
  );
}

/** Pairs each child element with its share of the parent's typed value. */
export function xmlChildren(parent: XmlElement, parentValue: unknown): [XmlElement, unknown][] {
  const children = childElements(parent);
  // A SOAP-encoded array has no field names.
  if (Array.isArray(parentValue)) return children.map((child, index) => [child, parentValue[index]]);

  const keyOf = (child: XmlElement): string =>
    getField(parentValue, expandedName(child)) === undefined ? child.name : expandedName(child);
  const totals = new Map<string, number>();
  for (const child of children) totals.set(keyOf(child), (totals.get(keyOf(child)) ?? 0) + 1);

  const seen = new Map<string, number>();
  return children.map((child) => {
    const key = keyOf(child);
    const index = seen.get(key) ?? 0;
    seen.set(key, index + 1);
    const field = getField(parentValue, key);
    // An array of another length is one element's own list, not one entry per element.
    const isRepeated =
      Array.isArray(field) &&
      field.length === totals.get(key) &&
      !(field.length === 1 && isEncodedArray(child));
    const value: unknown = isRepeated ? field[index] : index === 0 ? field : undefined;
    return [child, value === undefined ? untypedValue(child) : value];
  });
}

export function jsonChildren(name: string, value: unknown): [string, unknown][] {
  if (Array.isArray(value)) return value.map((entry) => [name, entry]);
  if (!isPlainObject(value)) return [];
  return Object.entries(value).flatMap(([key, field]): [string, unknown][] =>
    Array.isArray(field) ? jsonChildren(key, field) : [[key, field]],
  );
}

export function deepText(element: XmlElement): string {
  return element.children.map((child) => (typeof child === 'string' ? child : deepText(child))).join('');
}

export function attributeNamed({ attributes }: XmlElement, name: string): string | undefined {
  const exact = attributes.find(
    (found) => expandedName(found) === name || `${found.prefix}:${found.name}` === name,
  );
  return (exact ?? attributes.find((found) => found.name === name))?.value;
}
