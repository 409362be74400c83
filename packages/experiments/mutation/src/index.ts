export { injectMutant } from './mutants/inject-mutant';
export type { MessageMutant, MutationOperator } from './mutants/message-mutant';
export { messageMutants, type MessageMutantOptions } from './mutants/message-mutants';
export { MutantFinder } from './mutants/mutant-finder';
export {
  describeTest,
  MutationResult,
  type JudgedMutant,
  type MutantStatus,
  type TestName,
} from './result/mutation-result';
export { jestCommand } from './runners/jest-command';
export { nodeTestCommand } from './runners/node-test-command';
export { vitestCommand } from './runners/vitest-command';
export { attachAgent } from './suite/attach-agent';
export { mutateSuite } from './suite/mutate-suite';
