import { indent } from '@rehearsal/support';
import { defineCommand, EXIT } from '../command';
import { INIT_FLAGS } from '../init/init-flags';
import { startProject } from '../init/start-project';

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
