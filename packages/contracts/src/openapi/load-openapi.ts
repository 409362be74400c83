import { ContractError } from '@rehearsal/core';
import type { Contract } from '../contract';
import type { DocumentReader, SourceDocument } from '../document-reader';

export async function loadOpenApi(entry: SourceDocument, reader: DocumentReader): Promise<Contract> {
  await reader.close();
  throw new ContractError('OpenAPI is not supported yet.', { file: entry.location });
}
