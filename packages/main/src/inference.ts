export {
  inferRelation,
  type ExecutionPair,
  type InferenceOptions,
  type InferenceProgress,
  type InferredRelation,
  type LabelledPair,
  type MeasuredExecution,
} from '@rehearsal/inference';
