import type { JudgedMutant, MutantStatus, TestName } from '../result/mutation-result';
import type { Selection } from '../runners/runner-command';
import type { Outcome, SuiteRunner } from './suite-runner';
import { fromHere, type Candidate } from './survey';

interface Verdict {
  readonly status: MutantStatus;
  readonly killedBy?: TestName | undefined;
}

function verdictOf({ notes, ending }: Outcome): Verdict {
  if (ending === 'stopped') return { status: 'not-run' };
  const struck = new Set(notes.filter((note) => note.kind === 'fired').map(({ test }) => test.file));
  if (struck.size === 0) return { status: 'never-fired' };
  // A failure in a file where it never fired is not its doing.
  const failure = notes.filter((note) => note.kind === 'failed').find(({ test }) => struck.has(test.file));
  if (failure) return { status: 'killed', killedBy: fromHere(failure.test) };
  if (ending === 'timed-out') return { status: 'timed-out' };
  return { status: notes.some(({ kind }) => kind === 'finished') ? 'survived' : 'killed' };
}

function hasFailure({ notes }: Outcome): boolean {
  return notes.some(({ kind }) => kind === 'failed');
}

/** Reruns the tests that saw a mutant's message, with the mutant. */
export class MutantJudge {
  /** By selection: whether its tests pass without the others of their files. */
  readonly #standsAlone = new Map<string, Promise<boolean>>();

  constructor(
    private readonly runner: SuiteRunner,
    private readonly allTests: readonly TestName[],
    private readonly timeout: number,
  ) {}

  async judge({ mutant, tests }: Candidate): Promise<JudgedMutant> {
    const selection = this.#select(tests);
    let verdict = await this.#try(mutant, selection);
    const isDoubtful = selection.names !== undefined && !['survived', 'not-run'].includes(verdict.status);
    if (isDoubtful && !(await this.#passesAlone(selection)))
      verdict = await this.#try(mutant, { files: selection.files });
    return { ...mutant, ...verdict, tests: tests.map(fromHere) };
  }

  #select(tests: readonly TestName[]): Selection {
    const files = [...new Set(tests.map(({ file }) => file))];
    const wholeFiles = tests.filter(({ name }) => name === undefined).map(({ file }) => file);
    const inFiles = this.allTests.filter(({ file }) => files.includes(file));
    const chosen = inFiles.filter(
      ({ file, name }) =>
        wholeFiles.includes(file) || tests.some((test) => test.file === file && test.name === name),
    );
    return chosen.length === inFiles.length
      ? { files }
      : { files, names: chosen.map(({ name = '' }) => name) };
  }

  async #try(mutant: Candidate['mutant'], selection: Selection): Promise<Verdict> {
    const job = { mutant, selection, timeout: this.timeout };
    const outcome = await this.runner.run({ ...job, bail: true });
    const verdict = verdictOf(outcome);
    const wasCutShort = verdict.killedBy === undefined && hasFailure(outcome) && selection.files.length > 1;
    return wasCutShort ? verdictOf(await this.runner.run(job)) : verdict;
  }

  /** A test that leans on an earlier one fails by itself, which would pass for a kill. */
  #passesAlone(selection: Selection): Promise<boolean> {
    const key = JSON.stringify(selection);
    const passes =
      this.#standsAlone.get(key) ??
      this.runner
        .run({ selection, timeout: this.timeout })
        .then((outcome) => !hasFailure(outcome) && outcome.notes.some(({ kind }) => kind === 'passed'));
    this.#standsAlone.set(key, passes);
    return passes;
  }
}
