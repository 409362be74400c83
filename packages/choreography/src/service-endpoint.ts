import type { Contract } from '@rehearsal/contracts';
import { endpointOfWsdlUrl, resolveEndpoint } from '@rehearsal/exchange';

/** Of a service that runs already: the stated one, the one that published its WSDL, or the one in its contract. */
export function serviceEndpoint(contract: Contract, stated: string | undefined): URL {
  const published = stated === undefined ? endpointOfWsdlUrl(contract.source) : undefined;
  return published ?? resolveEndpoint(contract, contract.operations[0], stated);
}
