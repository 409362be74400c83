import path from 'node:path';
import { clock, indent, plural, UsageError } from '@rehearsal/support';
import type { MessageMutant } from '../mutants/message-mutant';
import { describeTest, type TestName } from '../result/mutation-result';
import type { Outcome, SuiteRunner } from './suite-runner';
import { mayHoldIds, withoutIds, type Sighting } from './without-ids';

const FAILURES_SHOWN = 5;
const LINES_OF_A_FAILURE = 8;

export interface Candidate {
  readonly mutant: MessageMutant;
  /** Those that saw its message. */
  readonly tests: readonly TestName[];
}

/** What the suite does when nothing is wrong. */
export interface Survey {
  readonly tests: readonly TestName[];
  readonly candidates: readonly Candidate[];
  readonly duration: number;
}

export function fromHere({ file, name }: TestName): TestName {
  return { file: path.relative(process.cwd(), file).replaceAll(path.sep, '/'), name };
}

function checkGreen({ notes, output }: Outcome, runner: string): void {
  const failures = notes.filter((note) => note.kind === 'failed');
  if (failures.length > 0) {
    const shown = failures.slice(0, FAILURES_SHOWN).map(({ test, failure }) => {
      const start = failure.trim().split('\n').slice(0, LINES_OF_A_FAILURE).join('\n');
      return `${describeTest(fromHere(test))}\n${indent(start)}`;
    });
    const headline = `The suite has ${plural(failures.length, 'failure')} with no mutant, so a failure would prove nothing. Make it pass first.`;
    throw new UsageError([headline, ...shown].join('\n\n'));
  }
  if (!notes.some(({ kind }) => kind === 'finished'))
    throw new UsageError(
      `${runner} did not run the suite to its end. The end of its output:\n${indent(output)}`,
    );
  if (!notes.some(({ kind }) => kind === 'passed'))
    throw new UsageError(`${runner} ran no test.${output === '' ? '' : `\n${indent(output)}`}`);
}

function sightingsIn({ notes }: Outcome): Sighting[] {
  // Workers write in any order, and the result must not depend on that.
  return notes
    .filter((note) => note.kind === 'found')
    .sort((one, other) => one.test.file.localeCompare(other.test.file));
}

function candidatesIn(sightings: readonly Sighting[]): Candidate[] {
  const found = new Map<string, { mutant: MessageMutant; tests: Map<string, TestName> }>();
  for (const { mutant, test } of sightings) {
    const candidate = found.get(mutant.id) ?? { mutant, tests: new Map<string, TestName>() };
    found.set(mutant.id, candidate);
    candidate.tests.set(describeTest(test), test);
  }
  return [...found.values()]
    .map(({ mutant, tests }) => ({ mutant, tests: [...tests.values()] }))
    .sort((one, other) => (one.mutant.id < other.mutant.id ? -1 : 1));
}

/** Runs the suite, twice if that can tell ids in paths, and refuses it unless it passes. Undefined if it was stopped. */
export async function survey(runner: SuiteRunner, ignore: readonly string[]): Promise<Survey | undefined> {
  const start = clock.now();
  const outcome = await runner.run({ find: { ignore } });
  if (outcome.ending === 'stopped') return undefined;
  checkGreen(outcome, runner.name);
  const tests = outcome.notes.filter((note) => note.kind === 'passed').map(({ test }) => test);
  const duration = clock.now() - start;
  let sightings = sightingsIn(outcome);
  if (sightings.some(mayHoldIds)) {
    const again = await runner.run({ find: { ignore } });
    if (again.ending === 'stopped') return undefined;
    checkGreen(again, runner.name);
    sightings = withoutIds(sightings, sightingsIn(again));
  }
  if (sightings.length > 0) return { tests, candidates: candidatesIn(sightings), duration };
  throw new UsageError(
    `The suite's ${plural(tests.length, 'test')} passed, but saw no message to mutate. ` +
      'Messages must pass through an enacted choreography, an Interceptor or a Broker.',
  );
}
