import path from 'node:path';
import type { Contract, ImportReader, SourceDocument } from '@rehearsal/contract';
import { textIn } from '@rehearsal/json-schema';
import { documentEvents } from './channels/document-events';
import { AsyncApiDocuments } from './document/asyncapi-documents';
import { EventContract } from './event-contract';
import { EventOperation } from './event-operation';
import { serverProtocols } from './model/read-bindings';
import { readVersion2 } from './model/version-2';
import { readVersion3 } from './model/version-3';

export async function loadAsyncApi(entry: SourceDocument, reader: ImportReader): Promise<Contract> {
  const documents = await AsyncApiDocuments.load(entry, reader);
  const read = documents.version === 2 ? readVersion2 : readVersion3;
  // The first reading finds out which Protobuf schemas there are.
  const first = read(documents);
  const models = (await documents.protobuf.load()) ? read(documents) : first;
  const title = textIn(documents.nodes.object(documents.root, 'info').title)?.trim();
  const operations = models.map((model) => new EventOperation(model, entry.location));
  return new EventContract(title || path.parse(entry.location).name, entry.location, operations, {
    ...documentEvents(operations),
    serverProtocols: serverProtocols(documents.nodes, documents.root),
  });
}
