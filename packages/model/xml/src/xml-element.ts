export const XML_NAMESPACE = 'http://www.w3.org/XML/1998/namespace';
export const XSI_NAMESPACE = 'http://www.w3.org/2001/XMLSchema-instance';

/** A name and its namespace, which is empty when there is none. */
export interface QualifiedName {
  readonly namespace: string;
  readonly name: string;
}

/** One prefix binding and those around it. The default namespace has the empty prefix. */
export interface NamespaceScope {
  readonly prefix: string;
  readonly namespace: string;
  readonly outer: NamespaceScope | undefined;
}

export interface XmlAttribute extends QualifiedName {
  readonly prefix: string;
  readonly value: string;
}

export interface XmlElement extends QualifiedName {
  readonly prefix: string;
  /** Without the namespace declarations, which are in `scope`. */
  readonly attributes: readonly XmlAttribute[];
  /** Adjacent text and CDATA are one string. */
  readonly children: readonly (XmlElement | string)[];
  readonly scope: NamespaceScope | undefined;
  readonly line: number;
}

/** `{namespace}name`, or the name alone when it has no namespace. */
export function expandedName({ namespace, name }: QualifiedName): string {
  return namespace === '' ? name : `{${namespace}}${name}`;
}

export function resolvePrefix(scope: NamespaceScope | undefined, prefix: string): string | undefined {
  for (let binding = scope; binding !== undefined; binding = binding.outer) {
    if (binding.prefix === prefix) return binding.namespace;
  }
  if (prefix === '') return '';
  return prefix === 'xml' ? XML_NAMESPACE : undefined;
}

/** Resolves a `prefix:name` written in the element's text or attributes; undefined if the prefix is unbound. */
export function resolveName(element: XmlElement, written: string): QualifiedName | undefined {
  const trimmed = written.trim();
  const colon = trimmed.indexOf(':');
  const namespace = resolvePrefix(element.scope, colon < 0 ? '' : trimmed.slice(0, colon));
  return namespace === undefined ? undefined : { namespace, name: trimmed.slice(colon + 1) };
}

export function attributeOf(element: XmlElement, name: string, namespace = ''): string | undefined {
  for (const attribute of element.attributes) {
    if (attribute.name === name && attribute.namespace === namespace) return attribute.value;
  }
  return undefined;
}

export function childElements(element: XmlElement): XmlElement[] {
  return element.children.filter((child) => typeof child !== 'string');
}

/** The element's own text, without that of its child elements. */
export function textOf(element: XmlElement): string {
  let text = '';
  for (const child of element.children) if (typeof child === 'string') text += child;
  return text;
}

/** The element with its child elements changed, or the element itself if none was. */
export function mapChildren(element: XmlElement, change: (child: XmlElement) => XmlElement): XmlElement {
  const children = element.children.map((child) => (typeof child === 'string' ? child : change(child)));
  return children.every((child, index) => child === element.children[index])
    ? element
    : { ...element, children };
}
