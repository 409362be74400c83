import { indent } from '@rehearsal/support';
import { defineCommand, EXIT } from '../command';
import { INIT_FLAGS } from '../init/init-flags';
import { startProject } from '../init/start-project';

export const init = defineCommand({
  name: 'init',
  summary: "Write a descriptor, a first test and its runner's set-up, from contracts or Compose files",
  arguments: ['[file...]'],
  flags: INIT_FLAGS,
  details:
    'Compose files give the roles, dependencies and brokers of a whole system. Each contract becomes a role, named\n' +
    'after its file or as in ROLE=CONTRACT, which is mocked unless a Compose service has that name. With no file, it\n' +
    'looks in this folder for contracts and a model, then for a Compose file, and failing that writes a small\n' +
    'contract. It overwrites nothing.',
  examples: [
    'init',
    'init --runner vitest --typescript',
    'init protos/*.proto',
    'init compose.yaml --profile dev',
    'init store.wsdl bank=payments.yaml --model shop.bpmn',
  ],

  async run(sources, flags, terminal) {
    const started = await startProject(sources, flags);
    const { written, roles, notes, next, runner, watch, types } = started;
    terminal.result(started, () =>
      [
        `Wrote, for ${runner}:\n${indent(written.join('\n'))}`,
        `Roles: ${roles.join(', ')}`,
        ...notes,
        `To rerun the tests as you save:\n${indent(watch)}`,
        `To renew the types after a change to the roles or their contracts:\n${indent(types)}`,
        `Next:\n${indent(next.join('\n'))}`,
      ].join('\n\n'),
    );
    return EXIT.success;
  },
});
