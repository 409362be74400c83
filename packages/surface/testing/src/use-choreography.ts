import { Choreography, SuiteRun, type EnactOptions, type Run } from '@rehearsal/choreography';
import { citedBy, citing, type Problem, type RunTypes } from '@rehearsal/core';
import { plural, UsageError, VerificationError } from '@rehearsal/support';
import { endBody } from './matchers/must-be-awaited';
import { currentAttempt, runnerFor } from './runner';

// Each service has a deadline of its own, whose error names it. The runner's must not come first.
const HOOK_TIMEOUT = 30 * 60_000;

/** One that has these types, or none yet. */
export type ChoreographyOf<Roles extends RunTypes> = Choreography<Roles> | Choreography;

function withoutStack(name: string, paragraphs: readonly Problem[]): Error {
  const text = paragraphs.map(String).join('\n\n');
  const error = citing(new VerificationError(text), paragraphs.flatMap(citedBy));
  return Object.assign(error, { name, stack: text });
}

function hasTestFailed(): boolean {
  return (currentAttempt()?.failures().length ?? 0) > 0;
}

function refuseConcurrentTest(): never {
  throw new UsageError(
    'A test.concurrent cannot use the run of useChoreography: the run would be neither reset nor verified, and ' +
      'its trace would be shared. Let the tests run one at a time, or enact() a run inside the test.',
  );
}

function reportTest(run: Run, problems: readonly Problem[]): void {
  const hasFailed = hasTestFailed();
  if (!hasFailed && problems.length === 0) return;
  const headline = problems.length === 0 ? [] : [`The run has ${plural(problems.length, 'problem')}.`];
  const timeline = hasFailed ? run.timelineIfAny() : run.timeline();
  const paragraphs = [...headline, ...problems.slice(0, 20), ...(timeline === undefined ? [] : [timeline])];
  // Thrown, not logged, so that it stands beside the failure, even with --silent and in a JUnit file.
  if (paragraphs.length > 0)
    throw withoutStack(problems.length > 0 ? 'VerificationError' : 'Rehearsal', paragraphs);
}

function reportDeaths(deaths: readonly Error[]): void {
  if (deaths.length === 0) return;
  const texts = deaths.map(({ message }) => message);
  throw withoutStack('ProcessError', ['A service died while no test was running.', ...texts]);
}

function reportLate(problems: readonly Problem[]): void {
  if (problems.length === 0) return;
  const headline = `The run has ${plural(problems.length, 'problem')} that no test was there to report.`;
  throw withoutStack('VerificationError', [headline, ...problems.slice(0, 20)]);
}

/**
 * Enacts a choreography for the tests of this file or `describe` block. It is reset before each test, and
 * settled and verified after it. The run can be used in tests, and in hooks that come after this call.
 * @typeParam Roles What `rehearsal types` writes for the descriptor.
 */
export function useChoreography<Roles extends RunTypes = RunTypes>(
  source: string | ChoreographyOf<Roles> | (() => ChoreographyOf<Roles> | Promise<ChoreographyOf<Roles>>),
  options?: EnactOptions<Roles>,
): Run<Roles>;
export function useChoreography(
  source: string | Choreography | (() => Choreography | Promise<Choreography>),
  options: EnactOptions = {},
): Run {
  const runner = runnerFor('useChoreography', 'call enact(), reset(), verify() and stop()');
  let isLoaded = false;
  const suite = new SuiteRun(() => {
    if (runner.isInConcurrentTest()) refuseConcurrentTest();
    if (!isLoaded && runner.earlyUse) throw new UsageError(runner.earlyUse);
  });
  runner.beforeAll(async () => {
    const choreography = await (typeof source === 'string'
      ? Choreography.load(source)
      : typeof source === 'function'
        ? source()
        : source);
    if (!(choreography instanceof Choreography))
      throw new UsageError("useChoreography takes a descriptor's path or a Choreography.");
    isLoaded = true;
    await suite.start(choreography, options);
  }, HOOK_TIMEOUT);
  runner.beforeEach(async () => {
    if (!runner.isInConcurrentTest()) reportDeaths(await suite.beginTest());
  }, HOOK_TIMEOUT);
  runner.afterEach(async () => {
    if (runner.isInConcurrentTest()) return;
    // Not every runner tells when a test's body has ended.
    const attempt = currentAttempt();
    if (attempt && !hasTestFailed()) endBody(attempt);
    const problems = await suite.endTest(hasTestFailed());
    if (problems) reportTest(suite.run, problems);
  }, HOOK_TIMEOUT);
  runner.afterAll(async () => {
    const { deaths, problems } = await suite.finish();
    reportDeaths(deaths);
    reportLate(problems);
  }, HOOK_TIMEOUT);
  return suite.run;
}
