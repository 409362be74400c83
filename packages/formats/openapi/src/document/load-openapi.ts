import path from 'node:path';
import type { Contract, ImportReader, SourceDocument } from '@rehearsal/contract';
import { SchemaSet, SchemaTools, textIn } from '@rehearsal/json-schema';
import { getField } from '@rehearsal/support';
import { openApi3 } from '../model/openapi-3';
import { readOperations } from '../model/read-operations';
import { swagger2 } from '../model/swagger-2';
import { RestContract } from '../rest-contract';
import { OpenApiDocuments } from './openapi-documents';
import { publishDocument } from './publish-document';

export async function loadOpenApi(entry: SourceDocument, reader: ImportReader): Promise<Contract> {
  const documents = await OpenApiDocuments.load(entry, reader);
  const { root, references, version, home } = documents;
  const schemas = new SchemaSet(references);
  const dialect =
    version === '2.0' ? swagger2(root, references, schemas, home) : openApi3(root, references, schemas);
  return new RestContract({
    name: textIn(getField(root.info, 'title'))?.trim() || path.parse(entry.location).name,
    source: entry.location,
    operations: readOperations(documents, dialect),
    tools: new SchemaTools(schemas, reader.limits),
    publish: (url, endpoint) => publishDocument(documents, url, endpoint),
  });
}
