export type { ChoreographyOptions } from './choreography-options';
export { Choreography } from './choreography';
export { Edge } from './edge';
export type { EnactOptions } from './enact-options';
export { Role, type RoleOptions } from './role';
export { Run } from './run';
export { RunningService } from './running-service';
export type { ServiceNoted } from './running/journal';
export { SuiteRun } from './suite-run';
