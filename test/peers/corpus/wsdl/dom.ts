import { readFileSync } from 'node:fs';
import { DOMParser, XMLSerializer, type Element } from '@xmldom/xmldom';

// The checks read XML with a parser that the product does not use.

export function present<Value>(value: Value | null | undefined): Value {
  if (value === null || value === undefined) throw new Error('The XML lacks something that the checks need.');
  return value;
}

export function parse(xml: string): Element {
  return present(new DOMParser().parseFromString(xml.replace(/^\uFEFF/, ''), 'text/xml').documentElement);
}

export function parseFile(file: string): Element {
  return parse(readFileSync(file, 'utf8'));
}

export function children(parent: Element | undefined, name?: string): Element[] {
  const elements = [...(parent?.childNodes ?? [])].filter((node) => node.nodeType === node.ELEMENT_NODE);
  return (elements as Element[]).filter(({ localName }) => name === undefined || localName === name);
}

export function attribute(element: Element | undefined, name: string): string | undefined {
  return element?.getAttribute(name) ?? undefined;
}

/** The element as a document, with every prefix that was in scope. */
export function standalone(element: Element): string {
  const copy = element.cloneNode(true) as Element;
  for (let outer = element.parentElement; outer; outer = outer.parentElement) {
    for (const { name, value } of outer.attributes) {
      if (/^xmlns(:|$)/.test(name) && !copy.hasAttribute(name)) {
        copy.setAttributeNS('http://www.w3.org/2000/xmlns/', name, value);
      }
    }
  }
  return new XMLSerializer().serializeToString(copy);
}

/** What a prefixed name in an attribute stands for. */
export function resolve(element: Element, name: string): { namespace: string; name: string } {
  const [local = '', prefix = ''] = present(attribute(element, name)).split(':').reverse();
  return { namespace: element.lookupNamespaceURI(prefix) ?? '', name: local };
}
