export { Choreography } from './choreography';
export type {
  BrokerDescription,
  ChoreographyOptions,
  ModelDescription,
  Network,
  SetUpCall,
} from './choreography-options';
export { assertRole, playsRole } from './compliance/assert-role';
export { RoleError, type RoleFinding } from './compliance/finding';
export { replyProblem } from './compliance/reply-problem';
export type {
  GenerateOptions,
  ProtocolOptions,
  RoleCheckOptions,
  RoleTests,
  RoleUnderTest,
} from './compliance/role-options';
export { Edge } from './edge';
export type { EnactOptions } from './enact-options';
export { Role, type RoleOptions } from './role';
export { Run } from './run';
export type { ServiceNoted } from './running/journal';
export { RunningService } from './running-service';
export { TestCycle } from './test-cycle';
