import { below, type SoapOptions } from '@rehearsal/contract';
import { Item, type Violation } from '@rehearsal/core';
import { fieldsIn, type Shape } from '@rehearsal/shapes';
import { formatValue, isPlainObject, suggest, UsageError } from '@rehearsal/support';
import { childElements, expandedName, untypedValue, type XmlElement } from '@rehearsal/xml';
import type { EncodeOptions, SchemaSet } from '@rehearsal/xsd';
import { isAddressingHeader } from '../envelope/addressing';
import type { Envelope } from '../envelope/read-envelope';
import { BodyCodec, type DecodedBody } from './body-codec';
import { MessageFields } from './message-fields';
import type { BodyBinding } from './operation-binding';

export function untypedItem(element: XmlElement): Item {
  return Item.fromElement(element, untypedValue(element));
}

/** Writes and reads the header blocks of one message: those that its binding declares, and any others. */
export class HeaderBlocks {
  readonly #declared: readonly BodyCodec[];
  readonly #schemas: SchemaSet;

  constructor(declared: readonly BodyBinding[], schemas: SchemaSet) {
    this.#declared = declared.map((binding) => new BodyCodec(binding, schemas));
    this.#schemas = schemas;
  }

  encode(
    given: NonNullable<SoapOptions['soapHeaders']>,
    options?: EncodeOptions,
  ): { xml: string; violations: Violation[] } {
    const blocks = entriesOf(given).map(([name, value]) => this.#encodeBlock(name, value, options));
    return {
      xml: blocks.map(({ xml }) => xml).join(''),
      violations: blocks.flatMap(({ violations }) => violations),
    };
  }

  decode(envelope: Envelope): { items: Item[]; violations: Violation[] } {
    const blocks = envelope.headerBlocks.map((block) => this.#decodeBlock(block, envelope));
    return {
      items: blocks.map(({ item }) => item),
      violations: blocks.flatMap(({ item, violations }) => below(`soapHeaders.${item.name}`, violations)),
    };
  }

  shapeOf(name: string): Shape | undefined {
    const codec = this.#codecFor(name);
    if (codec === undefined || codec.hasRoot) return codec?.shape;
    const { object } = new MessageFields(codec);
    return object && fieldsIn(object.content)[0]?.shape;
  }

  #codecFor(name: string): BodyCodec | undefined {
    return this.#declared.find((known) => namesOf(known).includes(name)) ?? this.#globalElement(name);
  }

  #encodeBlock(
    name: string,
    value: unknown,
    options?: EncodeOptions,
  ): { xml: string; violations: Violation[] } {
    if (value instanceof Item && value.element) return { xml: value.toXml(), violations: [] };
    const codec = this.#codecFor(name);
    if (codec === undefined) {
      const known = this.#declared.map(({ firstElement }) => firstElement?.name ?? '');
      const message = `the contract declares no such header. ${suggest(name, known)} Any other is given as Item.fromXml(...).`;
      return { xml: '', violations: [{ path: `soapHeaders.${name}`, message }] };
    }
    const input = codec.hasRoot ? new MessageFields(codec).fromReply(value) : { [codec.name]: value };
    const { xml, violations } = codec.encode(input, options);
    return { xml, violations: below(codec.hasRoot ? `soapHeaders.${name}` : 'soapHeaders', violations) };
  }

  #decodeBlock(block: XmlElement, envelope: Envelope): DecodedBody {
    const declared = this.#declared.find((known) => known.startsWith(block));
    const codec =
      declared ?? (isAddressingHeader(block) ? undefined : this.#globalElement(expandedName(block)));
    if (codec === undefined) return { item: untypedItem(block), violations: [] };
    if (codec.hasRoot) return codec.decode(block, [block], envelope);
    const { item, violations } = codec.decode(block, [{ ...block, namespace: '' }], envelope);
    const [content = block] = childElements(item.element ?? block);
    const { value } = item.getChild(block.name);
    return { item: Item.fromElement({ ...content, namespace: block.namespace }, value), violations };
  }

  /** Many services expect a header that their schemas define and their binding does not mention. */
  #globalElement(expanded: string): BodyCodec | undefined {
    const [, namespace, name] = /^\{(.*)\}(.+)$/.exec(expanded) ?? [];
    if (namespace === undefined || name === undefined || !this.#schemas.hasElement({ namespace, name }))
      return undefined;
    const parts = [{ name, element: { namespace, name }, place: { file: 'soapHeaders' } }];
    return new BodyCodec({ name, parts, encoding: undefined }, this.#schemas);
  }
}

function namesOf({ name, firstElement }: BodyCodec): string[] {
  return firstElement ? [name, firstElement.name, expandedName(firstElement)] : [name];
}

function entriesOf(given: unknown): [string, unknown][] {
  if (isPlainObject(given)) return Object.entries(given).filter(([, value]) => value !== undefined);
  if (Array.isArray(given) && given.every((block) => block instanceof Item))
    return given.map((item) => [item.name, item]);
  const found = typeof given === 'string' ? 'a string' : formatValue(given);
  throw new UsageError(
    `soapHeaders must be an object of header blocks by name, or an array of items, not ${found}.`,
  );
}
