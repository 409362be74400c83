export { KubernetesDeployer, LocalDeployer } from '@rehearsal/deployers';
export type {
  DeployedNode,
  Deployer,
  KubernetesDeployerOptions,
  LocalDeployerOptions,
} from '@rehearsal/deployers';
export { LoadResult, multipleConversations } from '@rehearsal/load';
export type { ConversationContext, ConversationLoadOptions, RequestLoadOptions } from '@rehearsal/load';
export {
  ExplorationError,
  exploreScalability,
  ExponentialIncrease,
  LinearIncrease,
  QuadraticIncrease,
  ScalabilityResult,
} from '@rehearsal/scalability';
export type {
  Backlog,
  ScalabilityFunction,
  ScalabilityLaw,
  ScalabilityOptions,
  ScalabilityStep,
  ScalabilityVerdict,
  ScaledParameter,
} from '@rehearsal/scalability';
