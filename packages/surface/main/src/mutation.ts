export {
  exploreFaults,
  type ExploredFault,
  type ExploredFaultName,
  type FaultExploration,
  type FaultExplorationOptions,
  type Invariant,
  type ScenarioRun,
} from '@rehearsal/exploration';
export type { FaultTarget } from '@rehearsal/metamorphic';
export {
  injectMutant,
  messageMutants,
  MutationResult,
  type JudgedMutant,
  type MessageMutant,
  type MessageMutantOptions,
  type MutantStatus,
  type MutationOperator,
  type TestName,
} from '@rehearsal/mutation';
