import { Item } from '@rehearsal/core';
import { attributeOf, childElements, writeXml, type XmlElement } from '@rehearsal/xml';
import { layoutOf, type Layout } from './content/layout';
import { readElement } from './decode/read-element';
import { Reader } from './decode/reader';
import { ElementCodec, type CodecSettings } from './element-codec';
import { complexParts } from './encode/write-complex';
import type { Writer } from './encode/writer';
import { ANY_TYPE } from './schema/built-in-types';
import { ONCE, plainElement, type ComplexType, type ElementDeclaration } from './schema/components';
import { structureOf } from './schema/read-complex-type';
import type { SchemaModel } from './schema/schema-model';
import type { Part, Wrapper } from './xml-codec';

const RPC_12 = 'http://www.w3.org/2003/05/soap-rpc';

function holderOf(elements: readonly ElementDeclaration[]): ComplexType {
  return structureOf({
    kind: 'sequence',
    ...ONCE,
    members: elements.map((element) => ({ kind: 'element', element, ...ONCE })),
  });
}

function partElement(
  { name, element, type, place }: Part,
  { style, encoded }: Wrapper,
  model: SchemaModel,
): ElementDeclaration {
  const reference = element ?? type;
  // Generators mix up `element` and `type` on parts, and leave out prefixes.
  const isElement = element && (model.definitions.find('element', element) ?? !model.findType(element));
  const declared = isElement ? model.element({ ...element, place }) : undefined;
  // WSDL 1.1 puts an accessor around an rpc part's element, but the stacks in use leave it out.
  if (declared && (style === 'document' || !encoded)) return declared;
  const content = declared
    ? holderOf([declared])
    : reference
      ? model.type({ ...reference, place })
      : ANY_TYPE;
  return plainElement({ namespace: '', name }, () => content);
}

/** The codec of a message's parts: under an rpc wrapper, or bare in the body. */
export class WrapperCodec extends ElementCodec {
  readonly type: ComplexType;
  readonly #layout: Layout;

  constructor(wrapper: Wrapper, settings: CodecSettings) {
    const { name, parts } = wrapper;
    const type = holderOf(parts.map((part) => partElement(part, wrapper, settings.model)));
    super(
      plainElement(name ?? { namespace: '', name: 'Body' }, () => type),
      settings,
      name === undefined,
    );
    this.type = type;
    this.#layout = layoutOf(type);
  }

  protected override write(input: unknown, writer: Writer): string {
    if (!this.isBare) return super.write(input, writer);
    if (!(input instanceof Item)) return complexParts(this.declaration, this.#layout, input, writer)[1];
    if (input.element === undefined) return this.write(input.value, writer);

    const isOnePart = this.#layout.content.find(input) !== undefined;
    const parts = isOnePart ? [input.element] : childElements(input.element);
    const reader = new Reader(writer.model, writer.encoded);
    const value = readElement(
      this.declaration,
      { ...input.element, attributes: [], children: parts },
      reader,
    );
    if (reader.mendable > 0 && reader.mendable === reader.violations.length && !reader.isLossy)
      return this.write(value, writer);
    for (const { path, message } of reader.violations) writer.report(message, path);
    return parts.map((part) => writeXml(part)).join('');
  }

  /** The wrapper's own name is the binding's business. */
  protected override prepare(element: XmlElement, reader: Reader): XmlElement {
    if (!reader.encoded)
      return this.isBare && element.attributes.length > 0 ? { ...element, attributes: [] } : element;
    const { content } = this.#layout;
    const isPart = (child: XmlElement): boolean => content.byKey.has(child.name);
    const isTarget = (child: XmlElement): boolean => !isPart(child) && attributeOf(child, 'id') !== undefined;
    const children = childElements(element).filter((child) => child.namespace !== RPC_12 && !isTarget(child));

    // In SOAP encoding the accessor of a return value comes first and may have any name.
    const [first, ...others] = children;
    const result = content.slots[0]?.key;
    const isReturn =
      first &&
      result &&
      /(Response|Result)$/.test(this.declaration.name) &&
      !isPart(first) &&
      !others.some(({ name }) => name === result);
    return { ...element, children: isReturn ? [{ ...first, name: result }, ...others] : children };
  }
}
