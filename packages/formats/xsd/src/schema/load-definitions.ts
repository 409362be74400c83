import { ContractError } from '@rehearsal/support';
import { attributeOf, XML_NAMESPACE, type XmlElement } from '@rehearsal/xml';
import type { SchemaDocument, SchemaFetcher } from '../xml-codec';
import { Definitions } from './definitions';
import { isEncodingNamespace, isSchemaNamespace } from './namespaces';
import { SchemaNode } from './schema-node';
import { hasStandardSchema } from './standard-schemas';

function isAlwaysBuiltIn(namespace: string): boolean {
  return namespace === XML_NAMESPACE || isSchemaNamespace(namespace) || isEncodingNamespace(namespace);
}

class DefinitionLoader {
  readonly definitions = new Definitions();
  /** Inline schemas share a location, and a fetcher may parse one file twice, so each is tracked its own way. */
  readonly #fetched = new Set<string>();
  readonly #given = new Set<XmlElement>();

  constructor(readonly fetcher: SchemaFetcher) {}

  async addGiven(document: SchemaDocument): Promise<void> {
    if (this.#given.has(document.root)) return;
    this.#given.add(document.root);
    await this.#add(document, attributeOf(document.root, 'targetNamespace')?.trim() ?? '');
  }

  async #add({ root, location }: SchemaDocument, namespace: string): Promise<void> {
    const schema = new SchemaNode(root, { root, location, namespace });
    if (root.name !== 'schema' || !isSchemaNamespace(root.namespace)) {
      schema.fail(`expected an XML Schema, but the root element is <${root.name}> in "${root.namespace}".`);
    }
    if (!isAlwaysBuiltIn(namespace)) this.definitions.add(schema);
    for (const link of schema.children('import', 'include', 'redefine')) {
      const document = await (link.tag === 'import' ? this.#import(link) : this.#fetch(link));
      if (document !== undefined) await this.#addFetched(document, link);
      if (link.tag === 'redefine') this.definitions.add(link);
    }
  }

  async #addFetched(document: SchemaDocument, link: SchemaNode): Promise<void> {
    const adopted = link.tag === 'import' ? '' : link.source.namespace;
    const namespace = attributeOf(document.root, 'targetNamespace')?.trim() || adopted;
    const key = `${namespace} ${document.location}`;
    if (this.#fetched.has(key)) return;
    this.#fetched.add(key);
    await this.#add(document, namespace);
  }

  async #fetch(link: SchemaNode): Promise<SchemaDocument | undefined> {
    const location = link.attribute('schemaLocation');
    return location ? this.fetcher(location, link.place) : undefined;
  }

  async #import(link: SchemaNode): Promise<SchemaDocument | undefined> {
    const namespace = link.attribute('namespace') ?? '';
    this.definitions.noteImport(namespace);
    if (isAlwaysBuiltIn(namespace)) return undefined;
    if (!hasStandardSchema(namespace)) return this.#fetch(link);

    // A copy of a standard schema that ships with the contract may be fuller than ours, or altered.
    const location = link.attribute('schemaLocation') ?? '';
    const origin = URL.parse(location)?.origin;
    if (origin !== undefined && origin !== URL.parse(link.source.location)?.origin) return undefined;
    try {
      return await this.#fetch(link);
    } catch (error) {
      if (error instanceof ContractError) return undefined;
      throw error;
    }
  }
}

/** Indexes the documents and all that they import, include or redefine. Nothing is compiled yet. */
export async function loadDefinitions(
  documents: readonly SchemaDocument[],
  fetcher: SchemaFetcher,
): Promise<Definitions> {
  const loader = new DefinitionLoader(fetcher);
  for (const document of documents) await loader.addGiven(document);
  return loader.definitions;
}
