import { pathToFileURL } from 'node:url';
import { entryFile } from '@rehearsal/support';
import { expandPattern, readNodeArguments, readNodeScript } from './node-arguments';
import { narrowedTo, refuseArguments } from './runner-arguments';
import type { RunnerCommand } from './runner-command';

const UNSUITABLE =
  /^--(watch.*|test-reporter.*|test-update-snapshots|(experimental-)?test-(coverage.*|isolation)|test-rerun-failures)$/;

/** Node 20 matches a test's own title alone, and we know it only joined to those of its suites. */
function endingsOf(name: string): string[] {
  return name.split(' ').map((_, index, words) => words.slice(index).join(' '));
}

/** node:test has no configuration but its command, so the options and files of the project's `script` are kept. */
export function nodeTestCommand(words: readonly string[], script = ''): RunnerCommand {
  refuseArguments('node:test', words, UNSUITABLE);
  const [own, usual] = [readNodeArguments(words), readNodeScript(script)];
  const options = [...usual.options, ...own.options].filter(
    (option) => !UNSUITABLE.test(option.split('=')[0] ?? ''),
  );
  const files = (own.files.length > 0 ? own : usual).files.flatMap(expandPattern);
  return {
    name: 'node:test',
    argumentsFor: ({ selection }) => [
      ...['--require', entryFile('node-test-mutation-agent'), '--test', '--test-force-exit'],
      ...narrowedTo(
        selection ? options.filter((option) => !option.startsWith('--test-shard=')) : options,
        '--test-name-pattern',
        selection?.names?.flatMap(endingsOf),
      ),
      `--test-reporter=${pathToFileURL(entryFile('node-test-mutation-reporter')).href}`,
      ...(selection?.files ?? files),
    ],
  };
}
