export { inferRelation, InferredRelation, type InferenceOptions } from './infer-relation';
export type { ExecutionPair, LabelledPair, MeasuredExecution } from './pairs/pair';
export type { InferenceProgress } from './search/search';
