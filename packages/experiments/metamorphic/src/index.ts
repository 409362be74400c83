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
export type { OutputSelector } from './catalogue/read-output';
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
export { compareMessages, culpritOf, suspectOf, type ComparedMessages } from './explaining/compare-messages';
export { comparedFields, type ComparedFields } from './explaining/compared-fields';
export { groundsOf } from './explaining/grounds';
export { printable } from './explaining/side-by-side';
export { Expectation, HOLDS, vacuous, violated, type Finding, type Parting } from './expectation';
export type { AttachedRelation, GeneratedTestOptions, MakeRequest } from './generated/generated-options';
export { generatedTests, GeneratedTests, type GeneratedTestsResult } from './generated/generated-tests';
export { OperationTests } from './generated/operation-tests';
export { isSuccess, replyProblem } from './generated/reply-problem';
export { isReply } from './messages/is-reply';
export { isLost } from './messages/is-lost';
export {
  describeSort,
  frameSortOf,
  patternOf,
  sortOf,
  templateWithNames,
  type MessageSort,
} from './messages/message-sort';
export { fitsLearnt, StepTemplates, templateOf, unnamedIn } from './messages/step-templates';
export type {
  Awaitable,
  Comparison,
  FollowUp,
  RelationCheckOptions,
  RelationClaim,
  RelationDefinition,
  SourceInputs,
  SystemUnderTest,
} from './relation-definition';
export type { Counterexample, RelationResult, RelationVerdict } from './relation-result';
export { relation, Relation, type RelationChecked } from './relation';
export { chooserOf, type FaultTarget } from './running/fault-target';
export type { TraceCheckOptions } from './running/search-trace';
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
