export { loadModel } from '@rehearsal/conformance';
export type {
  ConformanceResult,
  ConformanceVerdict,
  ConversationResult,
  Coverage,
  CoverageEntry,
  Deviation,
  ExpectedMessage,
  Interaction,
  Model,
  ModelOptions,
  ModelProblem,
} from '@rehearsal/conformance';
