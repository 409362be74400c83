export {
  loadModel,
  type ConformanceResult,
  type ConformanceVerdict,
  type ConversationResult,
  type Coverage,
  type CoverageEntry,
  type Deviation,
  type ExpectedMessage,
  type Interaction,
  type Model,
  type ModelOptions,
  type ModelProblem,
} from '@rehearsal/conformance';
