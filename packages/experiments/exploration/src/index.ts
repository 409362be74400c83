export type {
  ExploredFaultName,
  FaultExplorationOptions,
  Invariant,
  ScenarioRun,
} from './exploration-options';
export { exploreFaults, type FaultExploration } from './explore-faults';
export type { ExploredFault } from './explored-fault';
