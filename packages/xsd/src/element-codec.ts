import { expandedName, type XmlElement } from '@rehearsal/core';
import type { Shape } from '@rehearsal/shapes';
import { readElement } from './decode/read-element';
import { Reader } from './decode/reader';
import { inlineAttachments, ReferenceResolver } from './decode/resolve-references';
import { writeElement } from './encode/write-element';
import { Writer, type WriterSettings } from './encode/writer';
import type { ElementDeclaration } from './schema/components';
import type { ShapeBuilder } from './shape/shape-builder';
import type { DecodeOptions, EncodeOptions, XmlCodec } from './xml-codec';

export interface CodecSettings extends WriterSettings {
  readonly shapes: ShapeBuilder;
}

/** The codec of one element. */
export class ElementCodec implements XmlCodec {
  constructor(
    protected readonly declaration: ElementDeclaration,
    protected readonly settings: CodecSettings,
  ) {}

  get shape(): Shape {
    return this.settings.shapes.elementShape(this.declaration);
  }

  encode(input: unknown, options?: EncodeOptions): ReturnType<XmlCodec['encode']> {
    const writer = new Writer(this.settings, options?.attach);
    const isOmitted = input === undefined && this.declaration.type().kind !== 'simple';
    const xml = this.write(isOmitted ? {} : input, writer);
    return { xml, violations: writer.violations };
  }

  decode(given: XmlElement, options?: DecodeOptions): ReturnType<XmlCodec['decode']> {
    const { model, encoding } = this.settings;
    const references = encoding === undefined ? undefined : new ReferenceResolver(options?.body ?? given);
    let element = references?.resolve(given) ?? given;
    if (options?.attachment) element = inlineAttachments(element, options.attachment);
    const reader = new Reader(model, encoding !== undefined, references?.cut);
    element = this.prepare(element, reader);
    return { element, value: readElement(this.declaration, element, reader), violations: reader.violations };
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
}
