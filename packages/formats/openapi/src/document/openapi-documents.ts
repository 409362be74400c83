import type { ImportReader, SourceDocument } from '@rehearsal/contract';
import { isHttpUrl } from '@rehearsal/http';
import {
  LinkedDocuments,
  objectIn,
  placeIn,
  pointerTo,
  References,
  type Steps,
} from '@rehearsal/json-schema';
import { ContractError, getField, type PlainObject } from '@rehearsal/support';
import { SURROUNDINGS } from './surroundings';
import { versionOf, type Version } from './version';

/** An OpenAPI document and all that it refers to. */
export class OpenApiDocuments extends LinkedDocuments {
  readonly root: PlainObject;
  readonly version: Version;
  readonly references: References;
  /** Where the entry was fetched from, if it was. */
  readonly home: URL | undefined;

  private constructor(entry: SourceDocument, reader: ImportReader) {
    super(entry, reader, SURROUNDINGS);
    this.root = objectIn(this.entry.value);
    this.version = versionOf(this.root, (steps) => placeIn(this.entry, steps));
    this.references = new References(this.version !== '3.1');
    this.home = isHttpUrl(entry.location) ? new URL(entry.location) : undefined;
  }

  static async load(entry: SourceDocument, reader: ImportReader): Promise<OpenApiDocuments> {
    const documents = new OpenApiDocuments(entry, reader);
    const { root, references } = documents;
    await documents.link(references, objectIn(getField(root.components, 'schemas') ?? root.definitions));
    return documents;
  }

  /** An error about a part of the entry. `predicate` ends a sentence that starts with its pointer. */
  fault(steps: Steps, predicate: string): ContractError {
    return new ContractError(`${pointerTo(steps)} ${predicate}`, placeIn(this.entry, steps));
  }
}
