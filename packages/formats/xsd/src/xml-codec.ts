import type { Violation } from '@rehearsal/core';
import type { Shape } from '@rehearsal/shapes';
import type { Place } from '@rehearsal/support';
import type { QualifiedName, XmlElement } from '@rehearsal/xml';

/** An `xs:schema` element, and the file or URL that it stands in. */
export interface SchemaDocument {
  readonly root: XmlElement;
  readonly location: string;
}

/** Fetches the `schemaLocation` of an import or include that is written at `from`. */
export type SchemaFetcher = (reference: string, from: Place) => Promise<SchemaDocument>;

/** A part of a WSDL message: it has an element or a type. */
export interface Part {
  readonly name: string;
  readonly element?: QualifiedName | undefined;
  readonly type?: QualifiedName | undefined;
  readonly place: Place;
}

/** Parts under one element. A typed part is an unqualified child named after the part. */
export interface Wrapper {
  /** Undefined for a document body of several parts or none: the parts are written bare, and read from `Body`. */
  readonly name: QualifiedName | undefined;
  readonly parts: readonly Part[];
  /** rpc puts an element part inside an accessor named after the part; a document body has the element itself. */
  readonly style: 'rpc' | 'document';
  /** SOAP encoding: `xsi:type` on every value, encoded arrays and multi-references. */
  readonly encoded: boolean;
}

export interface EncodeOptions {
  /** For MTOM: takes base64Binary content, and gives the `cid:` URL for its `xop:Include`. */
  readonly attach?: ((bytes: Buffer) => string) | undefined;
  /** The XML of all the message's parts, since an `IDREF` may lead from a header to the body, or back. */
  readonly wholeXml?: (() => string) | undefined;
}

export interface DecodeOptions {
  /** For MTOM: the bytes behind a `cid:` URL. */
  readonly attachment?: ((url: string) => Buffer | undefined) | undefined;
  /** For SOAP encoding: where to look for the targets of references. */
  readonly body?: XmlElement | undefined;
  /** With the children of `body`, where else an `IDREF` may lead. */
  readonly headerBlocks?: readonly XmlElement[] | undefined;
}

/** Turns one message's plain values into XML and back, by its schema alone. */
export interface XmlCodec {
  readonly shape: Shape;
  /** Declares every prefix that it uses. It writes its best attempt even when there are violations. */
  encode(input: unknown, options?: EncodeOptions): { xml: string; violations: readonly Violation[] };
  /** Never throws for bad content. `element` is the one given, with references and attachments resolved. */
  decode(
    element: XmlElement,
    options?: DecodeOptions,
  ): { element: XmlElement; value: unknown; violations: readonly Violation[] };
}

/** The schemas of one contract. Codecs compile on first use; a dangling reference is a `ContractError` then. */
export interface SchemaSet {
  hasElement(name: QualifiedName): boolean;
  /** @param usedAt Where the reference is written, for the error if there is no such element. */
  elementCodec(name: QualifiedName, usedAt: Place): XmlCodec;
  wrapperCodec(wrapper: Wrapper): XmlCodec;
}
