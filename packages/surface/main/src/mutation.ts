export {
  exploreFaults,
  type ExploredFault,
  type FaultExploration,
  type FaultExplorationOptions,
  type Invariant,
  type ScenarioRun,
} from '@rehearsal/exploration';
export {
  injectMutant,
  messageMutants,
  MutationResult,
  type FaultTarget,
  type JudgedMutant,
  type MessageMutant,
  type MutantStatus,
  type MutationOperator,
} from '@rehearsal/mutation';
