import { Item, type Violation } from '@rehearsal/core';
import type { Shape } from '@rehearsal/shapes';
import { escapeAttribute, expandedName, type QualifiedName, type XmlElement } from '@rehearsal/xml';
import type { DecodeOptions, EncodeOptions, SchemaSet, XmlCodec } from '@rehearsal/xsd';
import { withoutAccessors, withoutSoapMarkup } from '../envelope/soap-markup';
import type { BodyBinding } from './operation-binding';

export interface DecodedBody {
  readonly item: Item;
  readonly violations: readonly Violation[];
}

/** Writes and reads the content of a `Body`, a header block or a fault's detail. It compiles on first use. */
export class BodyCodec {
  readonly name: string;
  /** The element that the content starts with; undefined when there is no part. */
  readonly firstElement: QualifiedName | undefined;
  /** Whether the content is one element. Otherwise the parts stand side by side in their container. */
  readonly hasRoot: boolean;
  readonly #binding: BodyBinding;
  readonly #schemas: SchemaSet;
  #compiled: XmlCodec | undefined;

  constructor(binding: BodyBinding, schemas: SchemaSet) {
    const { name, parts, rpc } = binding;
    const [first] = parts;
    this.name = name;
    this.firstElement = rpc
      ? { namespace: rpc.namespace, name }
      : first && (first.element ?? { namespace: '', name: first.name });
    this.hasRoot = rpc !== undefined || (parts.length === 1 && first?.element !== undefined);
    this.#binding = binding;
    this.#schemas = schemas;
  }

  get shape(): Shape {
    return this.#codec.shape;
  }

  /** Whether `element` is the one that the content starts with. */
  startsWith(element: QualifiedName | undefined): boolean {
    const expected = this.firstElement;
    if (element === undefined || expected === undefined) return element === expected;
    // Stacks disagree on the namespace of a part that has a type.
    const anyNamespace = this.#binding.rpc?.isStated === false || expected.namespace === '';
    return element.name === expected.name && (anyNamespace || element.namespace === expected.namespace);
  }

  encode(input: unknown, options?: EncodeOptions): { xml: string; violations: readonly Violation[] } {
    const encoded = this.#codec.encode(input, options);
    const { encoding } = this.#binding;
    if (encoding === undefined) return encoded;
    const style = ` soap:encodingStyle="${escapeAttribute(encoding)}"`;
    const xml = encoded.xml.replace(/^<[^>]*?(?=\/?>)/, (tag) =>
      tag.includes(':encodingStyle=') ? tag : tag + style,
    );
    return { xml, violations: encoded.violations };
  }

  /** Reads `elements`, which stand in `container`. */
  decode(container: XmlElement, elements: readonly XmlElement[], options: DecodeOptions): DecodedBody {
    const [root] = elements;
    if (!this.hasRoot) return this.#decodeAs(this.#wrapped(container, elements), options);
    const expected = this.firstElement as QualifiedName;
    if (root === undefined) {
      const message = `expected the element ${expandedName(expected)}, but the ${container.name} is empty`;
      return {
        item: Item.fromElement(this.#wrapped(container, []), {}),
        violations: [{ path: '', message }],
      };
    }
    const { item, violations } = this.#decodeAs(root, options);
    const surplus = this.#binding.encoding === undefined ? elements[1] : undefined;
    if (surplus === undefined) return { item, violations };
    const message = `unexpected element ${expandedName(surplus)} after ${root.name}`;
    return { item, violations: [...violations, { path: '', message }] };
  }

  get #codec(): XmlCodec {
    return (this.#compiled ??= this.#compile());
  }

  #compile(): XmlCodec {
    const { parts, rpc, encoding } = this.#binding;
    const [first] = parts;
    if (!rpc && this.hasRoot && first?.element) return this.#schemas.elementCodec(first.element, first.place);
    const name = rpc && this.firstElement;
    return this.#schemas.wrapperCodec({
      name,
      parts,
      style: rpc ? 'rpc' : 'document',
      encoded: encoding !== undefined,
    });
  }

  /** Parts without a root are given one, named as an rpc wrapper would be. */
  #wrapped({ scope, line }: XmlElement, elements: readonly XmlElement[]): XmlElement {
    const children = elements.map((element) => withoutSoapMarkup(element, false));
    const unqualified = { prefix: '', namespace: '', outer: scope };
    return { name: this.name, namespace: '', prefix: '', attributes: [], children, scope: unqualified, line };
  }

  #decodeAs(root: XmlElement, options: DecodeOptions): DecodedBody {
    const { parts, rpc, encoding } = this.#binding;
    // SOAP encoding gives the name of a reply's wrapper no meaning.
    const isForgiven =
      rpc !== undefined &&
      (this.startsWith(root) || (encoding !== undefined && root.name.endsWith('Response')));
    const stripped = withoutSoapMarkup(root, rpc !== undefined);
    const bare = rpc && encoding === undefined ? withoutAccessors(stripped, parts) : stripped;
    const { element, value, violations } = this.#codec.decode(
      isForgiven ? { ...bare, ...this.firstElement } : bare,
      options,
    );
    const { name, namespace, attributes } = root;
    return {
      item: Item.fromElement(element === root ? root : { ...element, name, namespace, attributes }, value),
      violations,
    };
  }
}
