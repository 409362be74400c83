import { CONTRACT_OPTION_NAMES, type Contract, type ContractOptions } from '@rehearsal/contract';
import { DocumentReader } from '@rehearsal/documents';
import { loadOpenApi } from '@rehearsal/openapi';
import { checkOptionNames, ContractError } from '@rehearsal/support';
import { loadWsdl } from '@rehearsal/wsdl';

/** Reads a WSDL 1.1, Swagger 2.0 or OpenAPI 3 document, with its imports, from a file path or a URL. */
export async function loadContract(source: string, options: ContractOptions = {}): Promise<Contract> {
  checkOptionNames('loadContract', options, CONTRACT_OPTION_NAMES);
  const reader = new DocumentReader(source, options);
  try {
    const entry = await reader.readEntry();
    const start = /\S/.exec(entry.text)?.[0];
    if (start === undefined) {
      throw new ContractError('is empty; expected a WSDL or OpenAPI document.', { file: entry.location });
    }
    return await (start === '<' ? loadWsdl(entry, reader) : loadOpenApi(entry, reader));
  } finally {
    await reader.close();
  }
}
