export { loadModel } from '@rehearsal/conformance';
export type {
  ConformanceResult,
  ConformanceVerdict,
  ConversationResult,
  Coverage,
  Deviation,
  Interaction,
  Model,
  ModelOptions,
  ModelProblem,
} from '@rehearsal/conformance';
