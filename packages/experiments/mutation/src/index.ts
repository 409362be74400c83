export { injectMutant } from './mutants/inject-mutant';
export type { MessageMutant, MutationOperator } from './mutants/message-mutant';
export { messageMutants } from './mutants/message-mutants';
export { MutantFinder } from './mutants/mutant-finder';
export { describeTest, MutationResult, type JudgedMutant, type MutantStatus } from './result/mutation-result';
export { attachAgent } from './suite/attach-agent';
export { mutateSuite } from './suite/mutate-suite';
