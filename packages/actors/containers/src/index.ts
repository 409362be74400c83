export { Container } from './container';
export { findTools, type Tools } from './find-tools';
export type { ContainerPlan } from './override';
export { Project, type ProjectOptions } from './project';
export { Relay, type Destination } from './relay/relay';
