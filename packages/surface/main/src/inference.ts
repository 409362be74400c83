export {
  formula,
  inferRelation,
  type ExecutionPair,
  type Features,
  type InferenceOptions,
  type InferenceProgress,
  type InferredRelation,
  type LabelledPair,
} from '@rehearsal/inference';
