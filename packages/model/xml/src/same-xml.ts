import {
  attributeOf,
  expandedName,
  resolveName,
  XSI_NAMESPACE,
  type XmlAttribute,
  type XmlElement,
} from './xml-element';

function meaning(element: XmlElement, attribute: XmlAttribute): string | undefined {
  const value = attributeOf(element, attribute.name, attribute.namespace);
  if (value === undefined || attribute.namespace !== XSI_NAMESPACE || attribute.name !== 'type') return value;
  const type = resolveName(element, value);
  return type === undefined ? value : expandedName(type);
}

function withoutIndentation({ children }: XmlElement): readonly (XmlElement | string)[] {
  if (children.every((child) => typeof child === 'string')) return children.filter((text) => text !== '');
  return children.filter((child) => typeof child !== 'string' || child.trim() !== '');
}

/** Whether two elements say the same, whatever their prefixes, indentation and order of attributes. */
export function sameXml(left: XmlElement, right: XmlElement): boolean {
  if (left.name !== right.name || left.namespace !== right.namespace) return false;
  if (left.attributes.length !== right.attributes.length) return false;
  if (left.attributes.some((attribute) => meaning(left, attribute) !== meaning(right, attribute)))
    return false;
  const ours = withoutIndentation(left);
  const theirs = withoutIndentation(right);
  return (
    ours.length === theirs.length &&
    ours.every((child, index) => {
      const other = theirs[index];
      return typeof child === 'string' || typeof other !== 'object' ? child === other : sameXml(child, other);
    })
  );
}
