import type { ImportReader, SourceDocument } from '@rehearsal/contract';
import type { Limits } from '@rehearsal/core';
import {
  LinkedDocuments,
  objectIn,
  placeIn,
  References,
  textIn,
  type Surroundings,
} from '@rehearsal/json-schema';
import { ContractError, getField, type PlainObject } from '@rehearsal/support';
import { ProtobufSchemas } from '../protobuf/protobuf-schemas';
import { Nodes } from './nodes';

const SURROUNDINGS: Surroundings = {
  nameMaps: new Set([
    ...['channels', 'operations', 'messages', 'schemas', 'parameters', 'servers', 'variables'],
    ...['messageTraits', 'operationTraits', 'correlationIds', 'replies', 'replyAddresses', 'securitySchemes'],
    ...['serverBindings', 'channelBindings', 'operationBindings', 'messageBindings', 'serverVariables'],
  ]),
  isData: () => false,
  refersAnywhere: true,
  foreignFiles: /\.proto$/i,
};

/** An AsyncAPI document and all that it refers to. */
export class AsyncApiDocuments extends LinkedDocuments {
  readonly root: PlainObject;
  readonly version: 2 | 3;
  readonly references = new References(true);
  readonly nodes = new Nodes(this, this.references);
  readonly limits: Limits;
  readonly protobuf: ProtobufSchemas;

  private constructor(entry: SourceDocument, reader: ImportReader) {
    super(entry, reader, SURROUNDINGS);
    this.root = objectIn(this.entry.value);
    this.limits = reader.limits;
    this.protobuf = new ProtobufSchemas(entry.location, reader);
    const written = textIn(this.root.asyncapi)?.trim() ?? '';
    if (!/^[23](\.|$)/.test(written)) {
      const problem = `"asyncapi: ${written}" is not supported; AsyncAPI 2 and 3 are.`;
      throw new ContractError(problem, placeIn(this.entry, ['asyncapi']));
    }
    this.version = written.startsWith('2') ? 2 : 3;
  }

  static async load(entry: SourceDocument, reader: ImportReader): Promise<AsyncApiDocuments> {
    const documents = new AsyncApiDocuments(entry, reader);
    await documents.link(documents.references, objectIn(getField(documents.root.components, 'schemas')));
    return documents;
  }
}
