import path from 'node:path';
import type { ImportReader, SourceDocument } from '@rehearsal/contract';
import { isHttpUrl, printableUrl } from '@rehearsal/http';
import {
  findLocal,
  memo,
  objectIn,
  pointerSteps,
  pointerTo,
  ReferenceIndex,
  References,
  splitReference,
  type Found,
  type Reference,
  type Steps,
} from '@rehearsal/json-schema';
import {
  ContractError,
  getField,
  isPlainObject,
  LimitError,
  messageOf,
  type ParsedYaml,
  type Place,
  type PlainObject,
} from '@rehearsal/support';
import { parseDocument } from './parse-document';
import { SURROUNDINGS } from './surroundings';
import { versionOf, type Version } from './version';

export interface OpenApiDocument extends ParsedYaml {
  readonly location: string;
  readonly index: ReferenceIndex;
  /** Where those of its references lead that leave it. */
  readonly imports: Map<Reference, OpenApiDocument>;
}

function placeIn({ location, lineOf }: OpenApiDocument, steps: Steps): Place {
  return { file: printableUrl(location), line: lineOf(steps) };
}

function broken(document: OpenApiDocument, { text, steps, key }: Reference, why: string): ContractError {
  const problem = `the reference "${text}" at ${pointerTo(steps)} is broken: ${why}`;
  return new ContractError(problem, placeIn(document, [...steps, key]));
}

/** What a reference calls its target: `Pet` for `pet.yaml#/definitions/Pet`, `common.yaml#/Pet` or `Pet.yaml`. */
function nameIn(text: string): string | undefined {
  const [document, fragment] = splitReference(text);
  const steps = pointerSteps(fragment);
  if (steps.length === 0) return fragment || path.parse(document).name || undefined;
  return /^(schemas|definitions|\$defs)$/.test(steps.at(-2) ?? 'schemas') ? steps.at(-1) : undefined;
}

/** An OpenAPI document and all that it refers to. */
export class OpenApiDocuments {
  readonly root: PlainObject;
  readonly version: Version;
  readonly references: References;
  /** Where the entry was fetched from, if it was. */
  readonly home: URL | undefined;
  readonly #byLocation = new Map<string, OpenApiDocument>();
  readonly #entry: OpenApiDocument;
  readonly #schemas: PlainObject;

  private constructor(
    entry: SourceDocument,
    private readonly reader: ImportReader,
  ) {
    this.#entry = this.#open(entry);
    this.root = objectIn(this.#entry.value);
    this.version = versionOf(this.root, (steps) => placeIn(this.#entry, steps));
    this.references = new References(this.version !== '3.1');
    this.home = isHttpUrl(entry.location) ? new URL(entry.location) : undefined;
    this.#schemas = objectIn(getField(this.root.components, 'schemas') ?? this.root.definitions);
  }

  static async load(entry: SourceDocument, reader: ImportReader): Promise<OpenApiDocuments> {
    const documents = new OpenApiDocuments(entry, reader);
    await documents.#linkAll();
    documents.#nameSchemas();
    return documents;
  }

  /** The entry comes first. */
  get all(): OpenApiDocument[] {
    return [...this.#byLocation.values()];
  }

  /** An error about a part of the entry. `predicate` ends a sentence that starts with its pointer. */
  fault(steps: Steps, predicate: string): ContractError {
    return new ContractError(`${pointerTo(steps)} ${predicate}`, placeIn(this.#entry, steps));
  }

  #open(source: SourceDocument): OpenApiDocument {
    return memo(this.#byLocation, source.location, () => {
      const parsed = parseDocument(source, this.reader.limits);
      const index = new ReferenceIndex(parsed.value, SURROUNDINGS);
      return { ...parsed, location: source.location, index, imports: new Map() };
    });
  }

  /** Of another document, only the parts that are referred to are looked at; each may bring more references. */
  async #linkAll(): Promise<void> {
    this.#entry.index.scan(this.root, []);
    const linked = new Map<OpenApiDocument, number>();
    const isBehind = (document: OpenApiDocument): boolean =>
      (linked.get(document) ?? 0) < document.index.references.length;
    for (let document; (document = this.all.find(isBehind));) {
      const batch = document.index.references.slice(linked.get(document));
      linked.set(document, document.index.references.length);
      for (const reference of batch) await this.#link(document, reference);
    }
    for (const document of this.all) {
      const circle = document.index.references.find(({ holder }) => this.references.goesInCircles(holder));
      if (circle) throw broken(document, circle, 'it leads only to references, which go round in a circle.');
    }
  }

  async #link(document: OpenApiDocument, reference: Reference): Promise<void> {
    const { text, key } = reference;
    const isBareName = !key.startsWith('$') && !/[#/]|\.(json|ya?ml)$/.test(text);
    const found = isBareName
      ? this.#entry.index.find(pointerTo(['components', 'schemas', text]).slice(1))
      : (findLocal(document.index, reference) ?? (await this.#import(document, reference)));
    if ('problem' in found) throw broken(document, reference, found.problem);
    this.references.link(reference, found.node, isBareName ? text : nameIn(text));
  }

  async #import(document: OpenApiDocument, reference: Reference): Promise<Found> {
    const [address, fragment] = splitReference(reference.text);
    let source;
    try {
      source = await this.reader.readImport(address, { file: document.location });
    } catch (error) {
      if (error instanceof LimitError || !(error instanceof ContractError)) throw error;
      return { problem: messageOf(error).replace(`${document.location}: `, '') };
    }
    const target = this.#open(source);
    document.imports.set(reference, target);
    // An anchor is known only once the whole document has been seen.
    if (!fragment.startsWith('/')) target.index.scan(target.value, []);
    const found = target.index.find(fragment);
    return 'node' in found ? found : { problem: `in ${printableUrl(target.location)}, ${found.problem}` };
  }

  /** The entry's own names win over those of files, but an alias does not rename a schema that has one. */
  #nameSchemas(): void {
    const { references } = this;
    const own = new Set(Object.values(this.#schemas));
    for (const [name, node] of Object.entries(this.#schemas)) {
      if (!isPlainObject(node)) continue;
      const target = Object.keys(node).length === 1 ? references.targetOf(node) : undefined;
      references.names.set(target === undefined || own.has(target) ? node : target, name);
    }
  }
}
