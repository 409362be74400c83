export type { Prediction, ScalabilityLaw } from './analysis/scalability-law';
export { allowedVerdicts, doesScale, type ScalesOptions } from './does-scale';
export { ExplorationError, exploreScalability, runPlan, type StepFinished } from './explore-scalability';
export type { StepOutput } from './measure-step';
export type { AnyFunction, ScaledParameter } from './parameters';
export { planExploration, SCALABILITY_OPTION_NAMES, type Plan } from './plan';
export type { Backlog, Capacity, ScalabilityStep, ScalabilityVerdict, SlowestRole } from './result-data';
export {
  ExponentialIncrease,
  LinearIncrease,
  QuadraticIncrease,
  type ScalabilityFunction,
} from './scalability-functions';
export type { ScalabilityOptions } from './scalability-options';
export { ScalabilityResult, type PlotOptions } from './scalability-result';
