export {
  injectMutant,
  messageMutants,
  MutationResult,
  type FaultTarget,
  type JudgedMutant,
  type MessageMutant,
  type MessageMutantOptions,
  type MessageSort,
  type MutantStatus,
  type MutationOperator,
  type TestName,
} from '@rehearsal/mutation';
