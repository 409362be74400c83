import path from 'node:path';
import type { ImportReader, SourceDocument } from '@rehearsal/contract';
import { printableUrl } from '@rehearsal/http';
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
import { memo } from '../memo';
import { findLocal, type Found } from '../references/find-local';
import { pointerSteps, pointerTo } from '../references/json-pointer';
import {
  ReferenceIndex,
  splitReference,
  type Reference,
  type References,
  type Steps,
  type Surroundings,
} from '../references/references';
import { parseDocument } from './parse-document';

/** More than any document needs, so a pointer that takes more goes round in a circle. */
const MOST_DETOURS = 32;

export interface LinkedDocument extends ParsedYaml {
  readonly location: string;
  readonly index: ReferenceIndex;
  /** Where those of its references lead that leave it. */
  readonly imports: Map<Reference, LinkedDocument>;
}

/** Where a reference to a file in another language leads. */
export interface ForeignTarget {
  readonly source: SourceDocument;
  readonly fragment: string;
}

export function placeIn({ location, lineOf }: LinkedDocument, steps: Steps): Place {
  return { file: printableUrl(location), line: lineOf(steps) };
}

function broken(document: LinkedDocument, { text, steps, key }: Reference, why: string): ContractError {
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

/** For a pointer that meets a reference on its way: that reference, with the rest of the pointer after it. */
function detourOf(root: unknown, fragment: string): string | undefined {
  const steps = fragment.startsWith('/') ? pointerSteps(fragment) : [];
  let node = root;
  for (const [index, step] of steps.entries()) {
    const [next, text] = [getField(node, step), getField(node, '$ref')];
    if (next === undefined && typeof text === 'string')
      return splitReference(text).join('#') + pointerTo(steps.slice(index)).slice(1).replaceAll('%', '%25');
    node = next;
  }
  return undefined;
}

/** A YAML or JSON document and all that it refers to. */
export class LinkedDocuments {
  readonly entry: LinkedDocument;
  /** By the empty nodes that stand for them. */
  readonly foreign = new Map<unknown, ForeignTarget>();
  readonly #byLocation = new Map<string, LinkedDocument>();

  constructor(
    entry: SourceDocument,
    private readonly reader: ImportReader,
    private readonly surroundings: Surroundings,
  ) {
    this.entry = this.#open(entry);
  }

  /** The entry comes first. */
  get all(): LinkedDocument[] {
    return [...this.#byLocation.values()];
  }

  /**
   * Of another document, only the parts that are referred to are looked at; each may bring more references.
   * @param schemas The entry's own, by name.
   */
  async link(references: References, schemas: PlainObject): Promise<void> {
    this.entry.index.scan(this.entry.value, []);
    const linked = new Map<LinkedDocument, number>();
    const isBehind = (document: LinkedDocument): boolean =>
      (linked.get(document) ?? 0) < document.index.references.length;
    for (let document; (document = this.all.find(isBehind));) {
      const batch = document.index.references.slice(linked.get(document));
      linked.set(document, document.index.references.length);
      for (const reference of batch) await this.#link(references, document, reference);
    }
    for (const document of this.all) {
      const circle = document.index.references.find(({ holder }) => references.goesInCircles(holder));
      if (circle) throw broken(document, circle, 'it leads only to references, which go round in a circle.');
    }
    // The entry's own names win over those of files, but an alias does not rename a schema that has one.
    const own = new Set(Object.values(schemas));
    for (const [name, node] of Object.entries(schemas)) {
      if (!isPlainObject(node)) continue;
      const target = Object.keys(node).length === 1 ? references.targetOf(node) : undefined;
      references.names.set(target === undefined || own.has(target) ? node : target, name);
    }
  }

  #open(source: SourceDocument): LinkedDocument {
    return memo(this.#byLocation, source.location, () => {
      const parsed = parseDocument(source, this.reader.limits);
      const index = new ReferenceIndex(parsed.value, this.surroundings);
      return { ...parsed, location: source.location, index, imports: new Map() };
    });
  }

  async #link(references: References, document: LinkedDocument, reference: Reference): Promise<void> {
    const { text, key } = reference;
    const isBareName = !key.startsWith('$') && !/[#/]|\.(json|ya?ml)$/.test(text);
    const found = isBareName
      ? this.entry.index.find(pointerTo(['components', 'schemas', text]).slice(1))
      : await this.#find(document, reference, 0);
    if ('problem' in found) throw broken(document, reference, found.problem);
    references.link(reference, found.node, isBareName ? text : nameIn(text));
  }

  async #find(document: LinkedDocument, reference: Reference, detours: number): Promise<Found> {
    const [address, fragment] = splitReference(reference.text);
    const local = findLocal(document.index, reference);
    const source = local ? undefined : await this.#import(document, address);
    if (source && 'problem' in source) return source;
    if (source && this.surroundings.foreignFiles?.test(address)) {
      const node = {};
      this.foreign.set(node, { source, fragment });
      return { node };
    }
    const target = source ? this.#open(source) : document;
    if (!local) document.imports.set(reference, target);
    // An anchor is known only once the whole document has been seen.
    if (!local && !fragment.startsWith('/')) target.index.scan(target.value, []);
    const found = local ?? target.index.find(fragment);
    if ('node' in found) return found;
    const mayDetour = this.surroundings.refersAnywhere === true && detours < MOST_DETOURS;
    const text = mayDetour ? detourOf(target.value, fragment) : undefined;
    if (text !== undefined) return this.#find(target, { ...reference, text, scope: undefined }, detours + 1);
    return local ?? { problem: `in ${printableUrl(target.location)}, ${found.problem}` };
  }

  async #import(document: LinkedDocument, address: string): Promise<SourceDocument | { problem: string }> {
    try {
      return await this.reader.readImport(address, { file: document.location });
    } catch (error) {
      if (error instanceof LimitError || !(error instanceof ContractError)) throw error;
      return { problem: messageOf(error).replace(`${document.location}: `, '') };
    }
  }
}
