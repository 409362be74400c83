import type { Contract, ContractOptions, Operation } from '@rehearsal/contract';
import { isHttpUrl, isLoopback, parseHttpUrl, printableUrl } from '@rehearsal/http';
import { formatValue, UsageError } from '@rehearsal/support';
import { isServerAddress, loadContract, loadReflectedContract } from './load-contract';

/** A contract's file path or URL, or what `loadContract` gave. */
export type ContractSource = string | Contract;

export function isContract(value: unknown): value is Contract {
  return typeof value === 'object' && value !== null && 'operations' in value && 'wire' in value;
}

export function checkContractSource(owner: string, source: ContractSource): ContractSource {
  if ((typeof source === 'string' && source !== '') || isContract(source)) return source;
  const given = (source as unknown) instanceof URL ? 'a URL object; give its href' : formatValue(source);
  throw new UsageError(`${owner} needs a contract: its path, its URL or a loaded one, not ${given}.`);
}

/** @param isForGrpc Then a server's address is asked for its reflection at once, and for no document. */
export async function openContract(
  source: ContractSource,
  options: ContractOptions,
  isForGrpc = false,
): Promise<Contract> {
  if (typeof source !== 'string') return source;
  return await (isForGrpc && isServerAddress(source) ? loadReflectedContract : loadContract)(source, options);
}

/** By convention a WSDL is published at its endpoint, with `?wsdl` added. */
function endpointOfWsdlUrl(source: string): URL | undefined {
  const found = isHttpUrl(source) ? /^(.*?)\?(single)?wsdl$/i.exec(source) : null;
  return found?.[1] === undefined ? undefined : new URL(found[1]);
}

/** Where an operation is to be called: at `endpoint`, or else where the contract says, if that is safe to assume. */
export function resolveEndpoint(
  contract: Contract,
  operation: Operation | undefined,
  endpoint: string | undefined,
): URL {
  if (endpoint !== undefined && endpoint !== 'contract') return parseHttpUrl(endpoint, 'endpoint');
  const address = operation?.wire.address ?? '';
  if (!isHttpUrl(address) || !URL.canParse(address)) {
    const conventional = endpointOfWsdlUrl(contract.source);
    if (conventional) return conventional;
    // The server that described itself.
    if (operation?.wire.framed && isServerAddress(contract.source)) return new URL('/', contract.source);
    const subject = operation === undefined ? 'its service' : operation.name;
    throw new UsageError(
      `${printableUrl(contract.source)} gives no address for ${subject}. Pass one as endpoint.`,
    );
  }
  const url = new URL(address);
  if (endpoint === 'contract' || isHttpUrl(contract.source) || isLoopback(url)) return url;
  throw new UsageError(
    `${contract.source} names ${printableUrl(url)}, which is not on this machine and may be production. ` +
      "Pass the address to call as endpoint, or endpoint: 'contract' to call that one.",
  );
}

/** Of a service that runs already: the declared one, the one in its contract, or the one that published its WSDL. */
export function serviceEndpoint(contract: Contract, declared: string | undefined): URL {
  const published = declared === undefined ? endpointOfWsdlUrl(contract.source) : undefined;
  const first = contract.operations[0];
  // A WSDL often names an address from another life. The server that published it is the one that was meant.
  if (published && URL.parse(first?.wire.address ?? '')?.origin !== published.origin) return published;
  return resolveEndpoint(contract, first, declared);
}
