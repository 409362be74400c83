import { entryFile } from '@rehearsal/support';
import { bailOption, narrowedTo, refuseArguments } from './runner-arguments';
import { findInstalled, type RunnerCommand } from './runner-command';

const UNSUITABLE = /^(-u|--update|-w|--watch|--ui|--standalone|--merge-?reports)$/i;

/** Its reporter narrows the files, and sets the agent up. */
export function vitestCommand(words: readonly string[]): RunnerCommand {
  refuseArguments('vitest', words, UNSUITABLE);
  const { program } = findInstalled('vitest', 'vitest.mjs');
  const given = words[0] === 'run' ? words.slice(1) : words;
  return {
    name: 'vitest',
    argumentsFor: ({ selection, bail }) => [
      ...[program, 'run'],
      ...narrowedTo(given, '--testNamePattern', selection?.names),
      ...['--reporter=dot', `--reporter=${entryFile('vitest-mutation-reporter')}`],
      ...bailOption(given, bail),
    ],
  };
}
