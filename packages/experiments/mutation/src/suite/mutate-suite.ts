import { checkCount, plural, suggest, UsageError } from '@rehearsal/support';
import { OPERATORS } from '../mutants/message-mutant';
import { MutationResult, type JudgedMutant } from '../result/mutation-result';
import type { RunnerCommand } from '../runners/runner-command';
import { MutantJudge } from './mutant-judge';
import { SuiteRunner } from './suite-runner';
import { fromHere, survey, type Candidate } from './survey';

export interface MutateOptions {
  readonly command: RunnerCommand;
  /** Only the mutants whose id has one of these in it. */
  readonly only?: readonly string[] | undefined;
  readonly operators?: readonly string[] | undefined;
  readonly ignore?: readonly string[] | undefined;
  /** Finds the mutants, and runs none. */
  readonly list?: boolean | undefined;
  readonly workers?: number | undefined;
  readonly timeout?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress: (text: string) => void;
  /** Hears of the result so far: before the first mutant, and after each. Its calls do not overlap. */
  readonly onResult: (result: MutationResult) => Promise<void>;
}

/** Tests that a mutant makes wait out their own timeouts must not be taken for hung ones. */
function timeoutFor(duration: number): number {
  return 120_000 + 10 * duration;
}

function checkOperators(operators: readonly string[]): void {
  const unknown = operators.find((name) => !OPERATORS.some((operator) => operator === name));
  if (unknown !== undefined)
    throw new UsageError(`There is no operator "${unknown}". ${suggest(unknown, OPERATORS)}`);
}

function choose(candidates: readonly Candidate[], { only, operators }: MutateOptions): Candidate[] {
  const chosen = candidates.filter(
    ({ mutant }) =>
      (only?.some((text) => mutant.id.includes(text)) ?? true) &&
      (operators?.includes(mutant.operator) ?? true),
  );
  const idle = only?.find((text) => !candidates.some(({ mutant }) => mutant.id.includes(text)));
  if (chosen.length > 0 && idle === undefined) return chosen;
  const cause = idle === undefined ? '' : ` by "${idle}"`;
  throw new UsageError(
    `None of the suite's ${plural(candidates.length, 'mutant')} is chosen${cause}. Use --list by itself to see them.`,
  );
}

/** Runs the suite of the current folder once, and then again for each mutant. Undefined if that first run was stopped. */
export async function mutateSuite(options: MutateOptions): Promise<MutationResult | undefined> {
  const { signal, onProgress, onResult } = options;
  checkOperators(options.operators ?? []);
  const workers = checkCount('--workers', options.workers ?? 1);
  if (options.timeout !== undefined) checkCount('--timeout', options.timeout);
  const runner = new SuiteRunner(options.command, signal);

  onProgress('Running the suite with no mutant.');
  const found = await survey(runner, options.ignore ?? []);
  if (found === undefined) return undefined;
  const chosen = choose(found.candidates, options);
  onProgress(
    `${plural(found.tests.length, 'test')} passed. Their messages give ${plural(chosen.length, 'mutant')}.`,
  );
  const judged = chosen.map(({ mutant, tests }): JudgedMutant => ({
    ...mutant,
    status: 'not-run',
    tests: tests.map(fromHere),
  }));
  if (options.list) return new MutationResult(judged);

  let told = onResult(new MutationResult([...judged]));
  await told;
  const judge = new MutantJudge(runner, found.tests, options.timeout ?? timeoutFor(found.duration));
  const queue = chosen.entries();
  let done = 0;
  const work = async (): Promise<void> => {
    for (const [index, candidate] of queue) {
      const mutant = (judged[index] = await judge.judge(candidate));
      if (mutant.status === 'not-run') return;
      onProgress(`[${++done}/${chosen.length}] ${mutant.status.padEnd(11)} ${mutant.id}`);
      await (told = told.then(() => onResult(new MutationResult([...judged]))));
    }
  };
  await Promise.all(Array.from({ length: Math.min(workers, chosen.length) }, work));
  return new MutationResult(judged);
}
