import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { entryFile } from '@rehearsal/support';
import { bailOption, narrowedTo, refuseArguments } from './runner-arguments';
import { findInstalled, type RunnerCommand } from './runner-command';

const UNSUITABLE = /^(-u|--update-?snapshot|--watch(-?all)?|--only-?failures|-f|--filter|--list-?tests)$/i;

export function jestCommand(given: readonly string[]): RunnerCommand {
  refuseArguments('jest', given, UNSUITABLE);
  const { program, major } = findInstalled('jest', 'bin/jest.js');
  return {
    name: 'jest',
    argumentsFor({ selection, bail }, folder) {
      // --ci, so that no mutant's message is written into a snapshot.
      const words = [
        program,
        ...narrowedTo(given, '--testNamePattern', selection?.names),
        ...['--ci', '--coverage=false', '--forceExit', `--reporters=${entryFile('mutation-reporter')}`],
        ...bailOption(given, bail),
      ];
      if (selection === undefined) return words;
      // A filter, since jest would add paths of ours to the user's patterns instead of narrowing them.
      const filtered = selection.files.map((test) => (major < 30 ? { test } : test));
      const filter = path.join(folder, 'filter.cjs');
      writeFileSync(filter, `module.exports = () => (${JSON.stringify({ filtered })});\n`);
      return [...words, `--filter=${filter}`];
    },
  };
}
