import { CONTRACT_OPTION_NAMES, type Contract, type ContractOptions } from '@rehearsal/contract';
import { DocumentReader } from '@rehearsal/documents';
import { isHttpUrl, type OpenHttp } from '@rehearsal/http';
import { checkOptionNames, composeAdvice, ContractError, isComposeText } from '@rehearsal/support';
import { loaderFor, readableFormats } from './detect-format';

/** A format that took no notice of `#part` would give more than was asked for. A URL may have one for a browser. */
function checkNarrowed(contract: Contract, fragment: string | undefined, source: string): Contract {
  const isUrl = isHttpUrl(source) || source.startsWith('file:');
  if (fragment === undefined || isUrl || contract.source.endsWith(`#${fragment}`)) return contract;
  throw new ContractError(`has no parts that "#${fragment}" could name. Leave that out.`, {
    file: contract.source,
  });
}

/** Reads a document of any format, with its imports, from a file path or a URL. */
export async function readContract(
  source: string,
  options: ContractOptions,
  openHttp: OpenHttp,
): Promise<Contract> {
  checkOptionNames('loadContract', options, CONTRACT_OPTION_NAMES);
  const reader = new DocumentReader(source, options, openHttp);
  try {
    const entry = await reader.readEntry();
    const isEmpty = !/\S/.test(entry.glance);
    const certain = isEmpty ? undefined : loaderFor(entry, 'certain');
    if (!certain && isComposeText(entry.glance))
      throw new ContractError(composeAdvice(source, 'contract'), { file: entry.location });
    const loader = certain ?? (isEmpty ? undefined : loaderFor(entry, 'possible'));
    if (loader) return checkNarrowed(await loader.load(entry, reader), reader.fragment, source);
    const problem = `is ${isEmpty ? 'empty' : 'of no known format'}; expected a ${readableFormats()} document.`;
    throw new ContractError(problem, { file: entry.location });
  } finally {
    await reader.close();
  }
}
