import * as inference from '@rehearsal/inference';
import { UsageError } from '@rehearsal/support';
import { asBadInput } from '../as-bad-input';
import { defineCommand, EXIT, type Flags } from '../command';
import { Project } from '../project/project';
import { RUNNER_FLAG, runnerOf } from '../project/test-runner';

const DEFAULT_PAIRS = '.rehearsal/pairs.jsonl';
const DEFAULT_TEST = 'inferred.test.js';

const RECORDING_FLAGS = {
  transform: {
    type: 'string',
    multiple: true,
    value: 'TEXT',
    help: "Such as shift:body.count,1, or a name in the scenario. Default: the scenario's, or the templates that fit",
  },
  scenario: {
    type: 'string',
    value: 'FILE',
    help: 'A module with your own inputs, run, transformations or features',
  },
  faulty: {
    type: 'string',
    multiple: true,
    value: 'DESCRIPTOR',
    help: 'A faulty build, in place of message mutants',
  },
  'message-mutants': { type: 'boolean', help: 'Use message mutants as well as faulty builds' },
  cases: { type: 'integer', value: 'N', help: 'How many source inputs to run. Default: 400' },
  'faulty-cases': {
    type: 'integer',
    value: 'N',
    help: 'How many of them to run under each fault. Default: 30',
    knownAs: 'faultyCases',
  },
  margin: {
    type: 'number',
    value: 'AMOUNT',
    help: 'For noisy outputs: a change up to this much is no change',
  },
  'margin-percent': { type: 'number', value: 'PERCENT', help: 'Nor is a change up to this share' },
  'quiet-for': {
    type: 'integer',
    value: 'MS',
    help: 'The shortest silence that ends an execution. Longer ones are learnt, unless it is 0',
  },
  timeout: { type: 'integer', value: 'MS', help: "For the operation's reply under a fault. Default: 2000" },
  pairs: { type: 'string', value: 'FILE', help: `Where to save the pairs. Default: ${DEFAULT_PAIRS}` },
} as const satisfies Flags;

export const infer = defineCommand({
  name: 'infer',
  summary: 'Propose metamorphic relations from executions, and write them as a test file',
  arguments: ['<descriptor or pairs>', '[operation]'],
  flags: {
    ...RECORDING_FLAGS,
    output: { type: 'string', multiple: true, value: 'NAME', help: 'Search only this output' },
    seed: { type: 'integer', value: 'N', help: 'For the inputs and the search. Default: 1' },
    generations: { type: 'integer', value: 'N', help: 'For each search. Default: 40' },
    population: {
      type: 'integer',
      value: 'N',
      help: 'The size of each of the two. Default: 250',
      knownAs: 'populationSize',
    },
    'time-limit': {
      type: 'integer',
      value: 'MS',
      help: 'For all the searches together, in place of generations',
    },
    out: { type: 'string', value: 'FILE', help: `The test file, .js or .ts. Default: ${DEFAULT_TEST}` },
    runner: RUNNER_FLAG,
    force: { type: 'boolean', help: 'Replace the test file if it exists' },
  },
  details:
    'Given a .jsonl file of saved pairs, it searches again without running the system. Ctrl-C ends the search and keeps\n' +
    'what it has. If nothing is found, no test is written and the exit code is 1.',
  examples: [
    'infer shop.yaml quote',
    'infer shop.yaml quote --transform scale:body.quantity,2 --faulty old-shop.yaml',
    `infer ${DEFAULT_PAIRS} --seed 2 --force`,
  ],

  async run([file, operation], flags, terminal) {
    const { seed, out = DEFAULT_TEST, pairs: pairsFile = DEFAULT_PAIRS, 'time-limit': timeLimit } = flags;
    const generations = flags.generations ?? (timeLimit === undefined ? 40 : undefined);
    const shared = { seed, signal: terminal.stopSignal(), note: (text: string) => terminal.note(text) };
    const searching = {
      ...shared,
      generations,
      timeLimit,
      populationSize: flags.population ?? 250,
      outputs: flags.output,
    };
    inference.checkSearchOptions(searching);
    const here = await Project.open();
    const project = { runner: runnerOf(here, flags.runner), isModule: here.isModule };
    inference.checkTestFile(out, flags.force ?? false, project);

    const isSaved = file.endsWith('.jsonl');
    if (!pairsFile.endsWith('.jsonl'))
      throw new UsageError(`--pairs takes a file that ends in .jsonl, not ${pairsFile}.`);
    const needless = Object.keys(RECORDING_FLAGS).find(
      (name) => flags[name as keyof typeof flags] !== undefined,
    );
    if (isSaved && (operation ?? needless) !== undefined)
      throw new UsageError(
        `${file} is recorded already, so it takes no ${needless ? `--${needless}` : 'operation'}.`,
      );
    const recording = isSaved
      ? await inference.loadPairs(file)
      : await asBadInput(
          inference.recordChoreography({
            ...shared,
            descriptor: file,
            operation,
            scenario: flags.scenario,
            transformations: flags.transform,
            faulty: flags.faulty,
            messageMutants: flags['message-mutants'],
            cases: flags.cases,
            faultyCases: flags['faulty-cases'],
            quietFor: flags['quiet-for'],
            timeout: flags.timeout,
            margin: { absolute: flags.margin ?? 0, relative: (flags['margin-percent'] ?? 0) / 100 },
          }),
        );
    if (!isSaved && recording.pairs.length > 0) {
      await inference.savePairs(recording, pairsFile);
      terminal.note(`Saved ${recording.pairs.length} pairs in ${pairsFile}`);
    }
    if (shared.signal.aborted) return EXIT.failedCheck;

    const proposal = await inference.proposeRelations(recording.pairs, searching);
    const testFile = proposal.relations.length > 0 ? out : undefined;
    if (testFile) await inference.writeTestFile(testFile, proposal.relations, recording.setup, project);
    const ending = testFile
      ? `\n\nWrote ${testFile}. It describes what the system does today, so review it.`
      : '';
    terminal.result({ ...proposal, testFile }, () => inference.describeProposal(proposal) + ending);
    return testFile ? EXIT.success : EXIT.failedCheck;
  },
});
