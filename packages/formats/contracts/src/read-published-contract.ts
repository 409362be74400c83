import type { Contract, ContractOptions } from '@rehearsal/contract';
import { DocumentReader } from '@rehearsal/documents';
import type { OpenHttp } from '@rehearsal/http';
import { messageOf } from '@rehearsal/support';
import { loaderFor, readableFormats } from './detect-format';
import { readContract } from './read-contract';

/** For an address at which a service may have a contract: that, or why there is none. A broken one is an error. */
export async function readPublishedContract(
  url: string,
  options: ContractOptions,
  openHttp: OpenHttp,
): Promise<Contract | string> {
  const reader = new DocumentReader(url, options, openHttp);
  try {
    const entry = await reader.readEntry();
    if (!loaderFor(entry, 'certain')) return `${entry.location} is no ${readableFormats()} document.`;
  } catch (error) {
    return messageOf(error);
  } finally {
    await reader.close();
  }
  return readContract(url, options, openHttp);
}
