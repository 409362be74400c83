import { targetOfMock, type Target } from '@rehearsal/interceptor';
import type { Callee } from '../definition/cast';
import type { ContractShelf } from './contract-shelf';
import type { RoleMocks } from './role-mocks';
import type { Scaling } from './scaling';
import type { Services } from './services';

interface Answerers {
  readonly mocks: RoleMocks;
  readonly services: Services;
  readonly scaling: Scaling;
}

/** Where calls to a callee go: to its mock, its service, or its service's balancer. Undefined if nobody takes them. */
export function targetOf(
  callee: Callee,
  contracts: ContractShelf,
  { mocks, services, scaling }: Answerers,
): Target | undefined {
  const mock = mocks.of(callee.role);
  // The mock's own operations are those of its stubs, which must not be shadowed by the routes.
  const routed = contracts.routesOf(callee.role);
  if (mock)
    return routed
      ? (Object.create(targetOfMock(mock), { contract: { value: routed } }) as Target)
      : targetOfMock(mock);
  const service = services.of(callee.player);
  if (service === undefined || mocks.standsInFor(callee.role)) return undefined;

  const { node, plan, isOurs } = service;
  const { path: stated } = plan.player.service.options;
  const keepsOwnPath = !isOurs && stated === undefined && plan.player.roles.length < 2;
  const path = keepsOwnPath ? node.address.pathname + node.address.search : contracts.pathOf(callee);
  const contract = contracts.forCallsTo(callee);
  const address = (): URL => scaling.balancerOf(plan.player) ?? node.address;
  let known = { address: address(), endpoint: new URL(path, address()) };
  return {
    name: callee.name,
    contract: contract ?? routed ?? contracts.plain,
    hasContract: contract !== undefined,
    door: services.doorOf(service),
    nodes: () => service.nodes.map((one) => one.address),
    get endpoint() {
      if (known.address !== address()) known = { address: address(), endpoint: new URL(path, address()) };
      return known.endpoint;
    },
  };
}
