import type { Flags } from '../command';
import { CONTRACT_FLAGS } from '../flags/contract-flags';
import { MODEL_FLAGS } from '../flags/model-flags';
import { RUNNER_FLAG } from '../project/test-runner';

export const INIT_FLAGS = {
  model: { type: 'string', value: 'FILE', help: 'A BPMN model, whose participants become roles' },
  diagram: MODEL_FLAGS.diagram,
  name: { type: 'string', value: 'NAME', help: 'For the descriptor and the test (default: choreography)' },
  runner: RUNNER_FLAG,
  typescript: { type: 'boolean', help: 'Write the test in TypeScript (default: if the project has it)' },
  javascript: { type: 'boolean', help: 'Write the test in JavaScript' },
  profile: { type: 'string', multiple: true, value: 'NAME', help: 'A Compose profile to enable' },
  'env-file': { type: 'string', value: 'FILE', help: "In place of the Compose file's .env" },
  'allow-imports-from': CONTRACT_FLAGS['allow-imports-from'],
  'import-path': CONTRACT_FLAGS['import-path'],
  'import-map': CONTRACT_FLAGS['import-map'],
} as const satisfies Flags;
