import { openRoleContract, Role } from '@rehearsal/choreography';
import type { Contract, ContractOptions } from '@rehearsal/contract';
import type { Service } from '@rehearsal/core';
import type { ContractSource } from '@rehearsal/exchange';

export interface RoleContracts {
  readonly calls: Contract | undefined;
  readonly events: Contract | undefined;
  /** The service's own, if the one that it states is for events. */
  readonly statedEvents: Contract | undefined;
}

export async function loadRoleContracts(
  role: Role,
  service: Service,
  options: ContractOptions,
): Promise<RoleContracts> {
  const load = async (source: ContractSource | undefined): Promise<Contract | undefined> =>
    source === undefined ? undefined : openRoleContract(role, source, options);
  // A role tells the two kinds apart without loading, which for a service that has not started would fail.
  const stated = new Role(role.name, service.contract).eventContract;
  const [calls, events, statedEvents] = await Promise.all(
    [role.contract, role.eventContract, stated].map(load),
  );
  return { calls, events, statedEvents };
}
