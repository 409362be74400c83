export type {
  BrokerDescription,
  ChoreographyOptions,
  ComposeDescription,
  DependencyDescription,
  ModelDescription,
  NetworkOptions,
  ServerDescription,
  ServerReadiness,
  SetUpCall,
} from './choreography-options';
export { Choreography } from './choreography';
export type { CastChanges, ServiceChanges } from './definition/changes';
export { Edge } from './edge';
export type { EnactOptions } from './enact-options';
export { openRoleContract, stemOf, withImportPaths } from './open-role-contract';
export { Role, type RoleOptions } from './role';
export { Run } from './run';
export { RunningDependency } from './running-dependency';
export { RunningService } from './running-service';
export type { ServiceNoted } from './running/journal';
export type { RoleMockOptions, StageOptions } from './stage-options';
export { SuiteRun } from './suite-run';
export type { RestReply } from './typing/rest-results';
export type { ClientIn, GrpcRoleClient, RestRoleClient, SoapRoleClient } from './typing/role-clients';
export type * as RunTyping from './typing/run-typing';
export type {
  BrokerIn,
  EventMockIn,
  EventRoleMock,
  GrpcRoleMock,
  MockIn,
  RestRoleMock,
  RunBroker,
  SoapRoleMock,
} from './typing/role-mocks';
