export {
  assertRole,
  RoleError,
  type RoleCheckOptions,
  type RoleFinding,
  type RoleTests,
  type RoleUnderTest,
} from '@rehearsal/compliance';
export {
  Choreography,
  Role,
  type ChoreographyOptions,
  type Edge,
  type EnactOptions,
  type RoleOptions,
  type Run,
  type RunningDependency,
  type RunningService,
} from '@rehearsal/choreography';
export type { StartedService, StartService } from '@rehearsal/core';
