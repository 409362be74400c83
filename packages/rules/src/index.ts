export { allOf, anyOf, bind, not, type Label, type RulePattern, type Variable } from './definition/label';
export type { Guard, Precedence, RuleDefinition, Scenario } from './definition/rule-definition';
export type { Scope } from './definition/scope';
export { loadRules, type LoadRulesOptions } from './files/load-rules';
export { isAcceptable, type RuleWaitOptions } from './live/await-verdict';
export { satisfiesRules } from './live/satisfies-rules';
export { RuleMonitor, type RuleMonitorOptions } from './live/rule-monitor';
export type { RuleVerdict } from './matching/judge';
export { checkRules, rule, Rule, type RuleChecked } from './rule';
export { checkRuleOperations } from './rule-operations';
export { reportRuleResult, summariseRuleResult, type RuleReport, type RuleSummary } from './rule-report';
export type { RuleResult, RuleViolation } from './rule-result';
export {
  atMostOnce,
  eventually,
  never,
  precedes,
  respondsTo,
  type SequenceOptions,
  type ShorthandOptions,
} from './shorthands';
export {
  BLACK,
  drawCircle,
  drawText,
  GREY,
  LINE_HEIGHT,
  round,
  svgDocument,
  textPicture,
  widthOf,
  wrap,
  type Picture,
  type Spot,
} from './drawing/svg';
export type {
  AnalysisResult,
  ControllabilityResult,
  RefinementResult,
  SatisfiabilityResult,
  TriggerabilityResult,
} from './analysis/analysis-results';
export type { Controller } from './analysis/controller';
export type { ControllerRun } from './analysis/controller-run';
export { analyseRules, type AnalysisOptions, type RuleAnalysis } from './analysis/rule-analysis';
export { spansExecutions } from './matching/index-trace';
