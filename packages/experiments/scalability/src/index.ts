export type { ScalabilityLaw } from './analysis/scalability-law';
export { allowedVerdicts, doesScale, type ScalesOptions } from './does-scale';
export { ExplorationError, exploreScalability, runPlan, type StepFinished } from './explore-scalability';
export type { AnyFunction, ScaledParameter } from './parameters';
export { planExploration, SCALABILITY_OPTION_NAMES, type Plan } from './plan';
export type { Backlog, ScalabilityStep, ScalabilityVerdict } from './result-data';
export {
  ExponentialIncrease,
  LinearIncrease,
  QuadraticIncrease,
  type ScalabilityFunction,
} from './scalability-functions';
export type { ScalabilityOptions } from './scalability-options';
export { ScalabilityResult } from './scalability-result';
