import type { Contract, ContractOptions } from '@rehearsal/contract';
import { DocumentReader } from '@rehearsal/documents';
import { messageOf } from '@rehearsal/support';
import { loadContract } from './load-contract';

const LOOKS_LIKE_ONE = /<([\w.-]+:)?definitions[\s>]|"(openapi|swagger)"\s*:|^(openapi|swagger):/m;

/** For an address at which a service may have a contract: that, or why there is none. A broken one is an error. */
export async function loadPublishedContract(
  url: string,
  options: ContractOptions,
): Promise<Contract | string> {
  const reader = new DocumentReader(url, options);
  try {
    const { text, location } = await reader.readEntry();
    if (!LOOKS_LIKE_ONE.test(text)) return `${location} is no WSDL or OpenAPI document.`;
  } catch (error) {
    return messageOf(error);
  } finally {
    await reader.close();
  }
  return loadContract(url, options);
}
