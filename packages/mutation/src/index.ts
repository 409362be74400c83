export type { FaultTarget } from './fault-target';
export { injectMutant } from './mutants/inject-mutant';
export type { MessageMutant, MutationOperator } from './mutants/message-mutant';
export { MutantFinder } from './mutants/mutant-finder';
export { messageMutants, type MessageMutantOptions } from './mutants/message-mutants';
export {
  describeTest,
  MutationResult,
  type JudgedMutant,
  type MutantStatus,
  type TestName,
} from './result/mutation-result';
export type {
  FaultExplorationOptions,
  ExploredFaultName,
  Invariant,
  ScenarioRun,
} from './exploration/exploration-options';
export { exploreFaults, type FaultExploration } from './exploration/explore-faults';
export type { ExploredFault } from './exploration/explored-fault';
export { attachAgent } from './suite/attach-agent';
export { mutateSuite } from './suite/mutate-suite';
