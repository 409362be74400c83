import type { Contract, ContractOptions } from '@rehearsal/contract';
import { plainHttpContract } from '@rehearsal/contracts';
import { resolveLimits, Service } from '@rehearsal/core';
import { openContract, serviceEndpoint } from '@rehearsal/exchange';
import { isHttpUrl, parseHttpUrl } from '@rehearsal/http';
import { HttpMock, Mock } from '@rehearsal/mocks';
import { formatValue, UsageError } from '@rehearsal/support';

/** The way into a service that a run starts and stops. */
export interface Door {
  /** Undefined if a call from this service, or from outside, can go on now. Otherwise it resolves when it can. */
  hold(caller: string | undefined): Promise<void> | undefined;
  /** Changes when the service goes down or starts, after which no earlier connection may be used. */
  life(): unknown;
  /** Resolves when a death that made a call fail has been reported. */
  afterFailure(): Promise<void>;
}

/** The one service that an interceptor forwards to. */
export interface Target {
  /** Its role in the trace. */
  readonly name: string;
  /** Read for each request, so a getter may follow a service that moves. Only its origin may change. */
  readonly endpoint: URL;
  /** Behind a balancer, the addresses of the nodes, which may give these as their own. */
  readonly nodes?: (() => readonly URL[]) | undefined;
  /** `plainHttpContract` if it has none. Read for each request too. */
  readonly contract: Contract;
  readonly hasContract: boolean;
  /** Whether the contract's ports have paths of their own on the endpoint's server. */
  readonly routesByPort?: boolean | undefined;
  /** The mock that stands behind the endpoint, if one does. */
  readonly mock?: HttpMock | undefined;
  readonly door?: Door | undefined;
}

const LOOKS_LIKE_CONTRACT =
  /\?(single)?wsdl$|(\.wsdl|\.json|\.ya?ml|\.proto|\/api-docs|\/openapi)([?#].*)?$/i;

export function targetOfMock(mock: HttpMock): Target {
  let endpoint = new URL(mock.localUrl);
  return {
    name: mock.name,
    mock,
    hasContract: mock.hasContract,
    get contract() {
      return mock.contract;
    },
    get endpoint() {
      if (mock.isRunning && String(mock.port) !== endpoint.port) endpoint = new URL(mock.localUrl);
      return endpoint;
    },
  };
}

/** A string is a contract's path or URL, or else a plain HTTP endpoint. */
export function serviceAt(address: string): Service {
  const isContract = !isHttpUrl(address) || LOOKS_LIKE_CONTRACT.test(address);
  return isContract ? new Service(address) : new Service(undefined, { endpoint: address });
}

export async function resolveTarget(
  target: Service | Mock | string,
  options: ContractOptions,
): Promise<Target> {
  if (target instanceof HttpMock) return targetOfMock(target);
  if (target instanceof Mock)
    throw new UsageError(
      `The ${target.name} mock takes events, not calls. Give them faults with broker.on().`,
    );
  const service = typeof target === 'string' ? serviceAt(target) : target;
  if (!(service instanceof Service) || (service.contract ?? service.endpoint) === undefined) {
    throw new UsageError(
      `An interceptor's target is a Service with a contract or an endpoint, a mock, or a URL, not ${formatValue(target)}.`,
    );
  }
  if (service.contract === undefined) {
    const endpoint = parseHttpUrl(service.endpoint ?? '', "The service's endpoint");
    const contract = plainHttpContract(resolveLimits(options.limits));
    return { name: service.name ?? endpoint.host, endpoint, contract, hasContract: false };
  }
  const contract = await openContract(service.contract, options);
  const endpoint = serviceEndpoint(contract, service.endpoint);
  const routesByPort = (service.endpoint ?? 'contract') === 'contract' && contract.wire.hasSeveralAddresses;
  return { name: service.name ?? contract.name, endpoint, contract, hasContract: true, routesByPort };
}
