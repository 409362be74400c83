export { conservedAcross, type Hop, type HopOptions } from './catalogue/conserved-across';
export {
  delayed,
  duplicated,
  reordered,
  type ChooseMessages,
  type Disturbance,
  type ReorderOptions,
} from './catalogue/disturbances';
export {
  difference,
  equality,
  type ComparisonOptions,
  type DifferenceOptions,
  type EqualityOptions,
} from './catalogue/equality';
export { complete, disjoint, equivalence, subset, superset, type ListOptions } from './catalogue/lists';
export {
  additive,
  conserved,
  decreases,
  increases,
  proportional,
  type MonotonicOptions,
  type QuantityOptions,
} from './catalogue/quantities';
export { sameMessages, type SameMessagesOptions } from './catalogue/same-messages';
export { split, type Split } from './catalogue/split';
export {
  addElement,
  addFilter,
  permute,
  removeElement,
  scale,
  swap,
  type Transformation,
} from './catalogue/transformations';
export type { Execution, Random } from './execution';
export type { Expectation, Parting } from './expectation';
export type { AttachedRelation, GeneratedTestOptions } from './generated/generated-options';
export { GeneratedTests, generatedTests, type GeneratedTestsResult } from './generated/generated-tests';
export { Relation, relation, type RelationChecked } from './relation';
export type { RelationCheckOptions, RelationDefinition } from './relation-definition';
export {
  reportRelationResult,
  type CounterexampleReport,
  type ExecutionReport,
  type RelationReport,
  type ReportRow,
} from './relation-report';
export type { Counterexample, RelationResult, RelationVerdict } from './relation-result';
export type { TraceCheckOptions } from './running/search-trace';
export { chooserOf } from './running/system';
export { checkPaths, fieldTest, type FieldTest } from './values/field-paths';
export type { Tolerance } from './values/quantity';
