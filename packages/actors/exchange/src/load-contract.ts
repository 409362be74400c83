import type { Contract, ContractOptions } from '@rehearsal/contract';
import { askContract, NoReflection, readContract, readPublishedContract } from '@rehearsal/contracts';
import { isHttpUrl, type OpenHttp } from '@rehearsal/http';
import { codeOf, ConnectionError, ContractError, messageOf, TimeoutError } from '@rehearsal/support';
import { HttpClient } from '@rehearsal/transport';

// The formats have no sockets, so here they are given the client with which they fetch documents.

const openHttp: OpenHttp = (options) => new HttpClient(options);

/** Whether a source names a server, and no document on it. */
export function isServerAddress(source: string): boolean {
  const url = typeof source === 'string' && isHttpUrl(source) ? URL.parse(source) : null;
  return url?.pathname === '/' && url.search === '';
}

/** Whether a server that was asked for its reflection has not said a word of gRPC. */
function isNoGrpc(error: unknown): boolean {
  if (error instanceof NoReflection) return !error.speaksGrpc;
  return error instanceof ConnectionError || error instanceof TimeoutError;
}

/**
 * Reads a WSDL 1.1, Swagger 2.0, OpenAPI 3 or AsyncAPI document, a `.proto` file or a descriptor set, with its imports,
 * from a file path or a URL. A server that has no document at its bare address is asked for its gRPC reflection.
 */
export async function loadContract(source: string, options: ContractOptions = {}): Promise<Contract> {
  try {
    return await readContract(source, options, openHttp);
  } catch (error) {
    const mayBeGrpc = error instanceof ContractError || error instanceof ConnectionError;
    if (!mayBeGrpc || !isServerAddress(source) || options.http2 === false) throw error;
    return await askContract(source, options, openHttp).catch((second: unknown) => {
      throw isNoGrpc(second) ? error : second;
    });
  }
}

/** For an address that is known to be a gRPC server's. */
export async function loadReflectedContract(source: string, options: ContractOptions): Promise<Contract> {
  try {
    return await askContract(source, options, openHttp);
  } catch (error) {
    if (!(error instanceof ConnectionError) || codeOf(error.cause) !== 'ERR_HTTP2_ERROR') throw error;
    const problem = `${new URL(source).origin} did not answer in HTTP/2, as a gRPC server does.`;
    throw new ConnectionError(problem, { cause: error.cause });
  }
}

/** For an address at which a service may have a contract: that, or why there is none. A broken one is an error. */
export async function loadPublishedContract(
  url: string,
  options: ContractOptions,
): Promise<Contract | string> {
  // Every kind of document is published below an address, and only reflection at the address itself.
  if (!isServerAddress(url)) return await readPublishedContract(url, options, openHttp);
  try {
    return await loadReflectedContract(url, options);
  } catch (error) {
    if (error instanceof NoReflection || isNoGrpc(error)) return messageOf(error);
    throw error;
  }
}
