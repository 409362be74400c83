import { require } from 'tsx/cjs/api';

function flagLine([name, { type, short, multiple }]) {
  return `    --${name}${short ? `, -${short}` : ''}: ${type}${multiple ? '[]' : ''}`;
}

/** Lists each command with its arguments and flags. The wording of the help is free to change. */
export function listCommands() {
  const { COMMANDS } = require('../../packages/surface/cli/src/commands/index.ts', import.meta.url);
  const { COMMON_FLAGS } = require('../../packages/surface/cli/src/help.ts', import.meta.url);
  const blocks = COMMANDS.map((command) =>
    [
      ['rehearsal', command.name, ...command.arguments].join(' '),
      ...Object.entries({ ...command.flags, ...COMMON_FLAGS })
        .map(flagLine)
        .sort(),
    ].join('\n'),
  );
  return { title: 'Commands', blocks: blocks.sort() };
}
