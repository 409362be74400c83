export type {
  AnalysisResult,
  ControllabilityResult,
  RefinementResult,
  SatisfiabilityResult,
  TriggerabilityResult,
} from './analysis/analysis-results';
export { ControllerRun } from './analysis/controller-run';
export { Controller } from './analysis/controller';
export { analyseRules, RuleAnalysis, type AnalysisOptions } from './analysis/rule-analysis';
export {
  allOf,
  anyOf,
  bind,
  not,
  type Label,
  type RulePattern,
  type RuleVariable,
  type StoredRegExp,
} from './definition/label';
export type { Guard, Precedence, RuleDefinition, Scenario } from './definition/rule-definition';
export type { RuleScope } from './definition/scope';
export { loadRules, type LoadRulesOptions } from './files/load-rules';
export { isAcceptable, type RuleWaitOptions } from './live/await-verdict';
export { RuleMonitor, type RuleMonitorOptions } from './live/rule-monitor';
export { satisfiesRules } from './live/satisfies-rules';
export { spansExecutions } from './matching/index-trace';
export type { RuleVerdict } from './matching/judge';
export { checkRuleOperations } from './rule-operations';
export { reportRuleResult, summariseRuleResult } from './rule-report';
export { culpritsOf, problemOf, type RuleResult, type RuleViolation } from './rule-result';
export { checkRules, rule, Rule, type RuleChecked } from './rule';
export {
  atMostOnce,
  eventually,
  never,
  precedes,
  respondsTo,
  type SequenceOptions,
  type ShorthandOptions,
} from './shorthands';
