import type { Role } from '@rehearsal/choreography';
import type { Client, WSClient } from '@rehearsal/clients';
import { playsRole, type RoleCheckOptions, type RoleTests } from '@rehearsal/compliance';
import type { Assertion, Service } from '@rehearsal/core';
import { mustBeAwaited, type MatcherContext } from './must-be-awaited';
import { observed } from './observed';

export interface RoleMatchers {
  /** The service's interface, behaviour and protocol fit the role, as `assertRole` checks them. */
  toPlayRole<Kind extends Client = WSClient>(
    role: Role,
    checks?: RoleTests<Kind> | RoleCheckOptions<Kind>,
  ): Promise<void>;
}

export const roleMatchers = {
  toPlayRole(
    this: MatcherContext,
    service: unknown,
    role: Role,
    checks?: RoleTests<never> | RoleCheckOptions<never>,
  ): Promise<Assertion> {
    const answer = playsRole(service as Service, role, checks).then((assertion) =>
      observed(this, 'toPlayRole', service, assertion),
    );
    return mustBeAwaited(this, 'toPlayRole', answer);
  },
};
