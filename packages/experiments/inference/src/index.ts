export { formula, type FormulaOptions } from './formula-expectation';
export type { ComparisonOperator } from './formulas/comparison';
export { parseFormula } from './formulas/parse-formula';
export { InferredRelation, inferRelation, type InferenceOptions } from './infer-relation';
export type { ExecutionPair, LabelledPair, MeasuredExecution, Measurements } from './pairs/pair';
export { loadPairs, savePairs } from './pairs/pairs-file';
export type { RecordedPair } from './pairs/recording';
export { describeProposal } from './proposing/describe-proposal';
export { mutantsIn, proposeRelations, tryOn } from './proposing/propose-relations';
export { checkTestFile, writeTestFile } from './proposing/test-file';
export type { Features } from './recording/measure';
export { recordChoreography } from './recording/record-choreography';
export { Recorder, type RecorderOptions } from './recording/recorder';
export { loadScenario } from './recording/scenario';
export {
  checkSearchOptions,
  type InferenceProgress,
  type SearchOptions,
  type StopReason,
} from './search/search';
