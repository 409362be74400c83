export { checkPatterns } from './catalogue/check-patterns';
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
  flip,
  permute,
  removeElement,
  reverse,
  scale,
  shift,
  swap,
  type Transformation,
} from './catalogue/transformations';
export { NotApplicable, type Execution, type Random } from './execution';
export { Expectation, HOLDS, vacuous, violated, type Finding, type Parting } from './expectation';
export type { AttachedRelation, GeneratedTestOptions } from './generated/generated-options';
export { GeneratedTests, generatedTests, type GeneratedTestsResult } from './generated/generated-tests';
export { isLost } from './messages/is-lost';
export {
  fitsLearnt,
  learntTemplateOf,
  StepTemplates,
  templateOf,
  unnamedIn,
} from './messages/step-templates';
export { Relation, relation, type RelationChecked } from './relation';
export type { FollowUp, Inputs, RelationCheckOptions, RelationDefinition } from './relation-definition';
export {
  reportRelationResult,
  type CounterexampleReport,
  type ExecutionReport,
  type RelationReport,
  type ReportRow,
} from './relation-report';
export type { Counterexample, RelationResult, RelationVerdict } from './relation-result';
export type { TraceCheckOptions } from './running/search-trace';
export { chooserOf } from './running/inject';
export { Breakdown, System } from './running/system';
export { testerOf } from './running/tester-of';
export { timeLeft } from './silences/deadline';
export { isHeartbeat } from './silences/heartbeats';
export { Silences } from './silences/silences';
export { StartAgain, Trials, Unfinished } from './silences/trials';
export { checkPaths, fieldTest, type FieldTest } from './values/field-paths';
export { groupBy } from './values/group-by';
export { fingerprint, isNumeric } from './values/outline';
export { copyOf, isErrorReply, plainOutput } from './values/plain-output';
export type { Tolerance } from './values/quantity';
