export {
  loadModel,
  type ConformanceResult,
  type ConformanceVerdict,
  type ConversationResult,
  type Coverage,
  type Deviation,
  type Interaction,
  type Model,
  type ModelOptions,
  type ModelProblem,
} from '@rehearsal/conformance';
