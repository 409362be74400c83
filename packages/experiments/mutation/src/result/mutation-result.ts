import { jsonPieces, plural, readYamlFile, replaceFile, type Result } from '@rehearsal/support';
import type { MessageMutant } from '../mutants/message-mutant';
import { RESULT_FORMAT, RESULT_SCHEMA, RESULT_VERSION, STATUSES } from './result-schema';

/** `timed-out`: the tests hung, which counts as killed. `not-run`: the command was stopped first. */
export type MutantStatus = 'killed' | 'timed-out' | 'survived' | 'never-fired' | 'not-run';

export interface TestName {
  /** From the folder in which the command ran, with forward slashes. */
  readonly file: string;
  /** With those of its `describe` blocks. Left out for what a file does outside its tests, as in `beforeAll`. */
  readonly name?: string | undefined;
}

export interface JudgedMutant extends MessageMutant {
  readonly status: MutantStatus;
  /** Those that saw its message. */
  readonly tests: readonly TestName[];
  /** The first that failed. */
  readonly killedBy?: TestName | undefined;
}

const TESTS_SHOWN = 3;

export function describeTest({ file, name }: TestName): string {
  return `${file}: ${name ?? '(outside its tests)'}`;
}

function describeSurvivor({ id, tests }: JudgedMutant): string {
  const more = tests.length > TESTS_SHOWN ? [`and ${tests.length - TESTS_SHOWN} more`] : [];
  return [`  ${id}`, ...tests.slice(0, TESTS_SHOWN).map(describeTest), ...more].join('\n      ');
}

/** What `rehearsal mutate` found. */
export class MutationResult implements Result {
  readonly mutants: readonly JudgedMutant[];

  /** @internal */
  constructor(mutants: readonly JudgedMutant[]) {
    this.mutants = mutants;
  }

  static async load(file: string): Promise<MutationResult> {
    const format = { schema: RESULT_SCHEMA, kind: 'mutation result', version: RESULT_VERSION };
    const { value } = await readYamlFile<{ mutants: JudgedMutant[] }>(file, format);
    return new MutationResult(value.mutants);
  }

  get counts(): Readonly<Record<MutantStatus, number>> {
    const entries = STATUSES.map((status) => [status, this.#having(status).length]);
    return Object.fromEntries(entries) as Record<MutantStatus, number>;
  }

  get survivors(): readonly JudgedMutant[] {
    return this.#having('survived');
  }

  /** The share that was killed, from 0 to 1, of the mutants that fired. Undefined if none did. */
  get score(): number | undefined {
    const { killed, survived, 'timed-out': timedOut } = this.counts;
    const fired = killed + timedOut + survived;
    return fired === 0 ? undefined : (killed + timedOut) / fired;
  }

  /** @internal The score as text, rounded down so that 100% means no survivor. */
  get percentage(): string | undefined {
    const { score } = this;
    return score === undefined ? undefined : `${Math.floor(score * 1000 + 1e-9) / 10}%`;
  }

  /** @internal */
  save(file: string): Promise<void> {
    return replaceFile(file, jsonPieces(this, 2));
  }

  toJSON(): object {
    const { score = null, counts, mutants } = this;
    return { format: RESULT_FORMAT, version: RESULT_VERSION, score, counts, mutants };
  }

  /** `killed` if every mutant that fired was, `vacuous` if none fired, and `inconclusive` if some were not run. */
  get verdict(): 'killed' | 'survived' | 'vacuous' | 'inconclusive' {
    const { counts, score } = this;
    if (counts.survived > 0) return 'survived';
    if (counts['not-run'] > 0) return 'inconclusive';
    return score === undefined ? 'vacuous' : 'killed';
  }

  get passed(): boolean {
    return this.verdict === 'killed';
  }

  toString(): string {
    return this.message;
  }

  get message(): string {
    const { percentage, counts, survivors } = this;
    const unfired = this.#having('never-fired');
    const timedOut = counts['timed-out'] > 0 ? ` (${counts['timed-out']} by a timeout)` : '';
    const tally = `${counts.killed + counts['timed-out']} killed${timedOut}, ${counts.survived} survived`;
    return [
      survivors.length > 0 &&
        `Survivors, with the tests that did not notice:\n${survivors.map(describeSurvivor).join('\n')}\n`,
      unfired.length > 0 && `Never fired, and not counted:\n${unfired.map(({ id }) => `  ${id}\n`).join('')}`,
      percentage === undefined
        ? 'There is no score, since no mutant fired.'
        : `Mutation score: ${percentage} (${tally}).`,
      counts['not-run'] > 0 && `It was stopped with ${plural(counts['not-run'], 'mutant')} still to run.`,
    ]
      .filter((part) => part !== false)
      .join('\n');
  }

  #having(status: MutantStatus): JudgedMutant[] {
    return this.mutants.filter((mutant) => mutant.status === status);
  }
}
