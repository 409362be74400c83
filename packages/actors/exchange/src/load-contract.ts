import type { Contract, ContractOptions } from '@rehearsal/contract';
import { readContract, readPublishedContract } from '@rehearsal/contracts';
import type { OpenHttp } from '@rehearsal/http';
import { HttpClient } from '@rehearsal/transport';

// The formats have no sockets, so here they are given the client with which they fetch documents.

const openHttp: OpenHttp = (options) => new HttpClient(options);

/** Reads a WSDL 1.1, Swagger 2.0 or OpenAPI 3 document, with its imports, from a file path or a URL. */
export function loadContract(source: string, options: ContractOptions = {}): Promise<Contract> {
  return readContract(source, options, openHttp);
}

/** For an address at which a service may have a contract: that, or why there is none. A broken one is an error. */
export function loadPublishedContract(url: string, options: ContractOptions): Promise<Contract | string> {
  return readPublishedContract(url, options, openHttp);
}
