export type { Prediction, ScalabilityLaw } from './analysis/scalability-law';
export { allowedVerdicts, doesScale, type ScalesOptions, type ToleratedVerdict } from './does-scale';
export { ExplorationError, exploreScalability, runPlan, type StepFinished } from './explore-scalability';
export type { StepOutput } from './measure-step';
export type { AnyFunction, ArgumentsFor, ParameterValue, ScaledParameter } from './parameters';
export { planExploration, SCALABILITY_OPTION_NAMES, type Plan } from './plan';
export type {
  Backlog,
  Capacity,
  ScalabilityCriteria,
  ScalabilityStep,
  ScalabilityVerdict,
  SlowestRole,
  StepFigures,
} from './result-data';
export {
  ExponentialIncrease,
  LinearIncrease,
  QuadraticIncrease,
  type ScalabilityFunction,
} from './scalability-functions';
export type { ScalabilityOptions } from './scalability-options';
export { ScalabilityResult, type PlotOptions } from './scalability-result';
export type { ConfidenceInterval, Statistic } from './statistics/estimate';
