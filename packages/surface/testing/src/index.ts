export {
  ScalabilityTest,
  type ScalabilityTestOptions,
  type TestDecorator,
} from './decorators/scalability-test';
export { Scale } from './decorators/scale';
export { Suite } from './decorators/suite';
export { matchers, type RehearsalMatchers } from './matchers';
export type { MessageMatchers } from './matchers/message-matcher-types';
export type { ModelMatchers } from './matchers/model-matchers';
export { endBody, type MatcherContext } from './matchers/must-be-awaited';
export type { HoldOptions, RelationMatchers } from './matchers/relation-matchers';
export type { RoleMatchers } from './matchers/role-matchers';
export type { RuleMatchers } from './matchers/rule-matchers';
export type { ScalabilityMatchers } from './matchers/scalability-matchers';
export { register } from './register';
export { Gatherer } from './reporting/gatherer';
export { RunReport, type ReporterOptions } from './reporting/run-report';
export { findRunner, setRunner, type Action, type Attempt, type Runner } from './runner';
export { TestEnding } from './test-ending';
export { useChoreography, type ChoreographyOf } from './use-choreography';
export { useSpanReceiver } from './use-span-receiver';
export { refuseOtherRunner, runnerAround } from './refuse-other-runner';
