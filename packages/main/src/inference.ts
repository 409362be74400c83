export {
  formula,
  inferRelation,
  type ExecutionPair,
  type Features,
  type FormulaOptions,
  type InferenceOptions,
  type InferenceProgress,
  type InferredRelation,
  type LabelledPair,
  type MeasuredExecution,
} from '@rehearsal/inference';
