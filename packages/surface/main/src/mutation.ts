export {
  exploreFaults,
  type ExploredFault,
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
  type MutantStatus,
  type MutationOperator,
} from '@rehearsal/mutation';
