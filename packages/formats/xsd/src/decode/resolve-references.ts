import { attributeOf, childElements, mapChildren, type XmlAttribute, type XmlElement } from '@rehearsal/xml';
import { ENCODING_12, XOP } from '../schema/namespaces';

/** References let a small message stand for a huge or endless tree. These bound what it may grow to. */
const MOST_ADDED_ELEMENTS = 500_000;
const MOST_NESTED_ELEMENTS = 500;

function isReference({ namespace, name, value }: XmlAttribute): boolean {
  return namespace === ''
    ? name === 'href' && value.startsWith('#')
    : namespace === ENCODING_12 && name === 'ref';
}

/** Turns SOAP encoding's graph of multi-references into a tree. */
export class ReferenceResolver {
  /** Accessors that keep their reference, each with its violation. A cycle is cut, but is no violation. */
  readonly cut = new Map<XmlElement, string | undefined>();
  readonly #enclosing = new Set<XmlElement>();
  #targets: Map<string, XmlElement> | undefined;
  #room = MOST_ADDED_ELEMENTS;

  constructor(readonly body: XmlElement) {}

  resolve(element: XmlElement, depth = 0): XmlElement {
    this.#room--;
    const reference = element.attributes.find(isReference)?.value;
    if (reference === undefined) {
      this.#enclosing.add(element);
      const resolved = mapChildren(element, (child) => this.resolve(child, depth + 1));
      this.#enclosing.delete(element);
      return resolved;
    }
    const target = (this.#targets ??= this.#index(this.body, new Map())).get(reference.replace(/^#/, ''));
    if (target === undefined) return this.#cutAt(element, `refers to ${reference}, which the message lacks`);
    if (this.#enclosing.has(target)) return this.#cutAt(element, undefined);
    if (depth > MOST_NESTED_ELEMENTS)
      return this.#cutAt(element, `references nest more than ${MOST_NESTED_ELEMENTS} deep`);
    if (this.#room < 0)
      return this.#cutAt(element, `references add more than ${MOST_ADDED_ELEMENTS} elements`);
    return this.#merge(element, this.resolve(target, depth + 1));
  }

  #merge(accessor: XmlElement, target: XmlElement): XmlElement {
    const { namespace, name, prefix } = accessor;
    const position = accessor.attributes.filter((attribute) => attribute.name === 'position');
    const own = target.attributes.filter((attribute) => !['id', 'root', 'position'].includes(attribute.name));
    // The target's text and attributes were written under its prefixes, and the accessor's name under its own.
    const scope = [...position, accessor].reduce(
      (outer, named) => ({ prefix: named.prefix, namespace: named.namespace, outer }),
      target.scope,
    );
    const merged = { ...target, namespace, name, prefix, scope, attributes: [...position, ...own] };
    if (this.cut.has(target)) this.cut.set(merged, this.cut.get(target));
    return merged;
  }

  #cutAt(accessor: XmlElement, problem: string | undefined): XmlElement {
    const copy = { ...accessor };
    this.cut.set(copy, problem);
    return copy;
  }

  #index(element: XmlElement, targets: Map<string, XmlElement>): Map<string, XmlElement> {
    const id = attributeOf(element, 'id') ?? attributeOf(element, 'id', ENCODING_12);
    if (id !== undefined && !targets.has(id)) targets.set(id, element);
    this.#room++;
    for (const child of childElements(element)) this.#index(child, targets);
    return targets;
  }
}

/** Puts the base64 text of each MTOM attachment in the place of its `xop:Include`. */
export function inlineAttachments(
  element: XmlElement,
  attachment: (url: string) => Buffer | undefined,
): XmlElement {
  const [only, other] = childElements(element);
  const isInclude = only?.namespace === XOP && only.name === 'Include' && other === undefined;
  const bytes = isInclude ? attachment(attributeOf(only, 'href')?.trim() ?? '') : undefined;
  if (bytes !== undefined) return { ...element, children: [bytes.toString('base64')] };
  return mapChildren(element, (child) => inlineAttachments(child, attachment));
}
