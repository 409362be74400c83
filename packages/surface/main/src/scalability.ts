export {
  KubernetesDeployer,
  LocalDeployer,
  type DeployedNode,
  type Deployer,
  type KubernetesDeployerOptions,
  type LocalDeployerOptions,
} from '@rehearsal/deployers';
export {
  LoadResult,
  multipleConversations,
  type ConversationContext,
  type ConversationLoadOptions,
  type RequestLoadOptions,
} from '@rehearsal/load';
export {
  ExplorationError,
  exploreScalability,
  ExponentialIncrease,
  LinearIncrease,
  QuadraticIncrease,
  ScalabilityResult,
  type Backlog,
  type ScalabilityFunction,
  type ScalabilityLaw,
  type ScalabilityOptions,
  type ScalabilityStep,
  type ScalabilityVerdict,
  type ScaledParameter,
} from '@rehearsal/scalability';
