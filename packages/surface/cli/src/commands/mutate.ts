import { jestCommand, mutateSuite, nodeTestCommand, vitestCommand } from '@rehearsal/mutation';
import { plural, standardStreamAt, UsageError } from '@rehearsal/support';
import { defineCommand, EXIT } from '../command';
import { Project } from '../project/project';
import { RUNNER_FLAG, runnerOf, scriptOf } from '../project/test-runner';

const COMMANDS = { jest: jestCommand, vitest: vitestCommand, 'node:test': nodeTestCommand };
const DEFAULT_FILE = '.rehearsal/mutation.json';

export const mutate = defineCommand({
  name: 'mutate',
  summary: 'Measure how many faults in the messages your tests notice',
  arguments: ['[runner arguments...]'],
  flags: {
    runner: RUNNER_FLAG,
    list: { type: 'boolean', help: 'List the mutants, and run none' },
    only: { type: 'string', value: 'TEXT', multiple: true, help: 'Only the mutants whose id has this in it' },
    operator: {
      type: 'string',
      value: 'NAME',
      multiple: true,
      help: 'Only omit, duplicate, reorder, misroute, fault, change or swap',
    },
    ignore: { type: 'string', value: 'FIELD', multiple: true, help: 'A field not to change or swap' },
    'min-score': {
      type: 'number',
      value: 'PERCENT',
      help: 'Exit with 1 if the score is lower, with mutants that never fired counted as not killed',
    },
    workers: { type: 'integer', value: 'N', help: 'How many mutants to try at once. Default: 1' },
    timeout: {
      type: 'integer',
      value: 'MS',
      help: 'When to give up on one run. Default: 2 minutes, plus 10 times the first run',
    },
    out: { type: 'string', value: 'FILE', help: `Where to store the result. Default: ${DEFAULT_FILE}` },
  },
  details: "It runs the tests of the current folder. Put the runner's own options after --.",
  examples: [
    'mutate',
    'mutate tests/checkout --ignore id --min-score 80',
    'mutate --only pay -- --config jest.e2e.json',
  ],

  async run(words, flags, terminal) {
    const {
      list,
      only,
      operator: operators,
      ignore,
      workers,
      timeout,
      out = DEFAULT_FILE,
      'min-score': least,
    } = flags;
    if (least !== undefined && (least < 0 || least > 100))
      throw new UsageError(`--min-score takes a percentage up to 100, not ${least}.`);
    if (list && least !== undefined)
      throw new UsageError('--list runs no mutant, so it takes no --min-score.');
    // What is written to a stream cannot be replaced.
    const isStream = standardStreamAt(out) !== undefined;
    const project = await Project.open();
    const runner = runnerOf(project, flags.runner);
    const result = await mutateSuite({
      ...{ list, only, operators, ignore, workers, timeout },
      command: COMMANDS[runner](words, scriptOf(project, runner)),
      signal: terminal.stopSignal(),
      onProgress: (text) => terminal.note(text),
      onResult: (soFar) => (isStream ? Promise.resolve() : soFar.save(out)),
    });
    if (result === undefined) return EXIT.failedCheck;
    if (isStream && !list) await result.save(out);
    terminal.result(result, () => (list ? result.mutants.map(({ id }) => id).join('\n') : String(result)));
    if (list) return EXIT.success;
    const { score, counts } = result;
    if (score === undefined || counts['not-run'] > 0) return EXIT.failedCheck;
    const reaches = (share: number): boolean => share * 100 + 1e-9 >= (least ?? 0);
    if (reaches((counts.killed + counts['timed-out']) / result.mutants.length)) return EXIT.success;
    const unfired = `${plural(counts['never-fired'], 'mutant')} never fired, which proves nothing`;
    terminal.note(
      reaches(score)
        ? `Fewer than ${least}% of the mutants were killed: ${unfired}. Choose the others with --only or --operator.`
        : `The score is below ${least}%.`,
    );
    return EXIT.failedCheck;
  },
});
