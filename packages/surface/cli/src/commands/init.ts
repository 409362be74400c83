import { indent } from '@rehearsal/support';
import { defineCommand, EXIT, type Flags } from '../command';
import { CONTRACT_FLAGS } from '../flags/contract-flags';
import { MODEL_FLAGS } from '../flags/model-flags';

export const INIT_FLAGS = {
  model: { type: 'string', value: 'FILE', help: 'A BPMN model, whose participants become roles' },
  diagram: MODEL_FLAGS.diagram,
  name: { type: 'string', value: 'NAME', help: 'For the descriptor and the test (default: choreography)' },
  typescript: { type: 'boolean', help: 'Write the test in TypeScript (default: if ts-jest is a dependency)' },
  'allow-imports-from': CONTRACT_FLAGS['allow-imports-from'],
  'import-map': CONTRACT_FLAGS['import-map'],
} as const satisfies Flags;

export const init = defineCommand({
  name: 'init',
  summary: 'Write a descriptor, the jest set-up and a first passing test',
  arguments: ['[contract...]'],
  flags: INIT_FLAGS,
  details:
    'Each contract becomes a mocked role, named after its file or as in ROLE=CONTRACT. With none, it looks for\n' +
    'contracts and a model in this folder, and failing that writes a small contract. It overwrites nothing.',
  examples: ['init', 'init store.wsdl bank=payments.yaml --model shop.bpmn'],

  async run(sources, flags, terminal) {
    const { startProject } = await import('../init/start-project.js');
    const started = await startProject(sources, flags);
    const { written, roles, notes, next } = started;
    terminal.result(started, () =>
      [
        `Wrote:\n${indent(written.join('\n'))}`,
        `Roles: ${roles.join(', ')}`,
        ...notes,
        `Next:\n${indent(next.join('\n'))}`,
      ].join('\n\n'),
    );
    return EXIT.success;
  },
});
