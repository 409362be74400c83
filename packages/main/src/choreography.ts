export {
  assertRole,
  Choreography,
  Role,
  RoleError,
  type RoleCheckOptions,
  type RoleFinding,
  type RoleTests,
  type RoleUnderTest,
  type ChoreographyOptions,
  type Edge,
  type EnactOptions,
  type RoleOptions,
  type Run,
  type RunningService,
} from '@rehearsal/choreography';
export type { StartedService, StartService } from '@rehearsal/core';
