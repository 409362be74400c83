import type { Shape } from '@rehearsal/shapes';
import { lazy } from '@rehearsal/support';
import { childElements, expandedName, parseXml, type XmlElement } from '@rehearsal/xml';
import { readElement } from './decode/read-element';
import { Reader } from './decode/reader';
import { inlineAttachments, ReferenceResolver } from './decode/resolve-references';
import { writeElement } from './encode/write-element';
import { Writer, type WriterSettings } from './encode/writer';
import { findBreaches, violationOf, type Breach } from './identity/find-breaches';
import { mendIdentities, type Inspect } from './identity/mend-identities';
import { typedTree, type Typing } from './identity/typed-tree';
import type { ElementDeclaration } from './schema/components';
import type { ShapeBuilder } from './shape/shape-builder';
import type { DecodeOptions, EncodeOptions, XmlCodec } from './xml-codec';

export interface CodecSettings extends WriterSettings {
  readonly shapes: ShapeBuilder;
}

function parseParts(xml: string): XmlElement {
  return parseXml(`<Body>${xml}</Body>`, Infinity);
}

/** The codec of one element. */
export class ElementCodec implements XmlCodec {
  /** @param isBare Whether its children are written without it. */
  constructor(
    protected readonly declaration: ElementDeclaration,
    protected readonly settings: CodecSettings,
    protected readonly isBare = false,
  ) {}

  get shape(): Shape {
    return this.#shape();
  }

  readonly #shape = lazy((): Shape => {
    const shape = this.settings.shapes.elementShape(this.declaration);
    if (!this.#checksIdentities) return shape;
    const inspect: Inspect = (value) => this.#inspect(value);
    return {
      kind: 'union',
      options: [shape],
      accepts: (value) => !inspect(value)?.breaches.length,
      mend: (value, given) => mendIdentities(value, given, inspect),
    };
  });

  /** SOAP encoding has references of its own, and repeats what they lead to. */
  get #checksIdentities(): boolean {
    return this.settings.model.definitions.hasIdentities && this.settings.encoding === undefined;
  }

  encode(input: unknown, options?: EncodeOptions): ReturnType<XmlCodec['encode']> {
    const writer = new Writer(this.settings, options?.attach);
    const given = input === undefined && this.declaration.type().kind !== 'simple' ? {} : input;
    const xml = this.write(given, writer);
    if (!this.#checksIdentities || writer.violations.length > 0)
      return { xml, violations: writer.violations };
    const found = options?.attach ? this.#inspect(given, options) : this.#readBack(xml, options);
    return { xml, violations: found?.breaches.map(violationOf) ?? [] };
  }

  decode(given: XmlElement, options?: DecodeOptions): ReturnType<XmlCodec['decode']> {
    const { model, encoding } = this.settings;
    const references = encoding === undefined ? undefined : new ReferenceResolver(options?.body ?? given);
    let element = references?.resolve(given) ?? given;
    if (options?.attachment) element = inlineAttachments(element, options.attachment);
    const reader = new Reader(model, encoding !== undefined, references?.cut);
    element = this.prepare(element, reader);
    if (!this.#checksIdentities)
      return {
        element,
        value: readElement(this.declaration, element, reader),
        violations: reader.violations,
      };
    const { body, headerBlocks = [] } = options ?? {};
    const { decoded, breaches } = this.#readIdentities(element, reader, () => [
      ...headerBlocks,
      ...(body ? childElements(body) : []),
    ]);
    return { element, value: decoded, violations: [...reader.violations, ...breaches.map(violationOf)] };
  }

  protected write(input: unknown, writer: Writer): string {
    return writeElement(this.declaration, input, writer);
  }

  /** Checks the outermost element, and gives it as it is to be read. */
  protected prepare(element: XmlElement, reader: Reader): XmlElement {
    const { declaration } = this;
    if (element.name !== declaration.name || element.namespace !== declaration.namespace) {
      reader.report(`expected the element ${expandedName(declaration)}, but got ${expandedName(element)}`);
    }
    return element;
  }

  #inspect(value: unknown, options?: EncodeOptions): ReturnType<Inspect> {
    const writer = new Writer(this.settings);
    const xml = this.write(value, writer);
    return writer.violations.length > 0 ? undefined : this.#readBack(xml, options);
  }

  #readBack(xml: string, options: EncodeOptions | undefined): ReturnType<Inspect> {
    const parts = (): XmlElement[] => childElements(parseParts(options?.wholeXml?.() ?? ''));
    const holder = parseParts(xml);
    const root = this.isBare ? holder : (childElements(holder)[0] ?? holder);
    return this.#readIdentities(root, new Reader(this.settings.model, false), parts);
  }

  #readIdentities(
    element: XmlElement,
    reader: Reader,
    parts: () => XmlElement[],
  ): { decoded: unknown; breaches: Breach[] } {
    const typings = (reader.typings = new Map<XmlElement, Typing>());
    const decoded = readElement(this.declaration, element, reader);
    const own = (this.isBare ? childElements(element) : [element]).map(expandedName);
    const elsewhere = (): XmlElement[] => parts().filter((part) => !own.includes(expandedName(part)));
    return { decoded, breaches: findBreaches(typedTree(element, typings, reader.model), elsewhere) };
  }
}
