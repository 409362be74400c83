import type { ImportReader, SourceDocument } from '@rehearsal/contract';
import type { Place } from '@rehearsal/support';
import { attributeOf, type XmlElement } from '@rehearsal/xml';
import type { SchemaDocument } from '@rehearsal/xsd';
import { isDefinitions, isSchema, notWsdl, parseDocument } from './parse-document';
import { WsdlNode } from './wsdl-node';

export interface XmlDocument {
  readonly root: XmlElement;
  readonly location: string;
}

/** The documents of one WSDL contract, each parsed once, and which import led to which. */
export class WsdlDocuments {
  /** The entry comes first. */
  readonly all: XmlDocument[] = [];
  /** Each `wsdl:definitions`, the entry's first. */
  readonly definitions: WsdlNode[] = [];
  /** The schemas that stand in a WSDL or that one imports itself. */
  readonly schemas: SchemaDocument[] = [];
  readonly #reader: ImportReader;
  readonly #byLocation = new Map<string, XmlDocument>();
  readonly #links = new Map<string, XmlDocument>();

  private constructor(reader: ImportReader) {
    this.#reader = reader;
  }

  static async read(entry: SourceDocument, reader: ImportReader): Promise<WsdlDocuments> {
    const documents = new WsdlDocuments(reader);
    const first = documents.#parse(entry);
    if (!isDefinitions(first.root)) throw notWsdl(first.root, first.location);
    await documents.#collect(first, new Set());
    return documents;
  }

  async import(reference: string, from: Place): Promise<XmlDocument> {
    const document = this.#parse(await this.#reader.readImport(reference, from));
    this.#links.set(`${from.file}\n${reference.trim()}`, document);
    return document;
  }

  /** What a location written in `file` turned out to be, if it was read. */
  imported(reference: string, file: string): XmlDocument | undefined {
    return this.#links.get(`${file}\n${reference.trim()}`);
  }

  #parse(source: SourceDocument): XmlDocument {
    const { location } = source;
    let document = this.#byLocation.get(location);
    if (document === undefined) {
      document = { root: parseDocument(source, this.#reader.limits.maxDepth), location };
      this.#byLocation.set(location, document);
      this.all.push(document);
    }
    return document;
  }

  async #collect(document: XmlDocument, seen: Set<XmlDocument>): Promise<void> {
    if (seen.has(document)) return;
    seen.add(document);
    const { root, location } = document;
    if (isSchema(root)) return void this.schemas.push(document);
    if (!isDefinitions(root)) throw notWsdl(root, location);

    const definitions = new WsdlNode(root, location, attributeOf(root, 'targetNamespace')?.trim() ?? '');
    this.definitions.push(definitions);
    for (const { element } of definitions.children('types').flatMap((types) => types.children())) {
      if (isSchema(element)) this.schemas.push({ root: element, location });
    }
    for (const reference of definitions.children('import')) {
      const target = reference.attribute('location');
      if (target) await this.#collect(await this.import(target, reference.place), seen);
    }
  }
}
