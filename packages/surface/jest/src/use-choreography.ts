import { Choreography, Run, TestCycle, type EnactOptions } from '@rehearsal/choreography';
import { onTestAction } from '@rehearsal/core';
import { plural, UsageError, VerificationError } from '@rehearsal/support';
import { hasTestFailed } from './circus-state';
import { jestGlobals } from './jest-globals';
import { isInConcurrentTest } from './jest-host';

// Each service has a deadline of its own, whose error names it. jest's must not come first.
const HOOK_TIMEOUT = 30 * 60_000;

function withoutStack(name: string, text: string): Error {
  const error = new VerificationError(text);
  return Object.assign(error, { name, stack: text });
}

function refuseConcurrentTest(): void {
  if (!isInConcurrentTest()) return;
  throw new UsageError(
    'A test.concurrent cannot use the run of useChoreography: jest calls no hooks around it, so the run would be ' +
      'neither reset nor verified, and its trace would be shared. Write test(), or enact() a run inside the test.',
  );
}

function reportTest(run: Run, problems: readonly string[]): void {
  const hasFailed = hasTestFailed();
  if (!hasFailed && problems.length === 0) return;
  const headline = problems.length === 0 ? [] : [`The run has ${plural(problems.length, 'problem')}.`];
  // Thrown, not logged, so that it stands beside the failure, even with --silent and in a JUnit file.
  throw withoutStack(
    'VerificationError',
    [...headline, ...problems.slice(0, 20), run.timeline()].join('\n\n'),
  );
}

function reportDeaths(deaths: readonly Error[]): void {
  if (deaths.length === 0) return;
  const texts = deaths.map(({ message }) => message);
  throw withoutStack('ProcessError', ['A service died while no test was running.', ...texts].join('\n\n'));
}

function reportLate(problems: readonly string[]): void {
  if (problems.length === 0) return;
  const headline = `The run has ${plural(problems.length, 'problem')} that no test was there to report.`;
  throw withoutStack('VerificationError', [headline, ...problems.slice(0, 20)].join('\n\n'));
}

/**
 * Enacts a choreography for the tests of this file or `describe` block. It is reset before each test, and
 * settled and verified after it. The run can be used in tests, and in hooks that come after this call.
 */
export function useChoreography(
  source: string | Choreography | (() => Choreography | Promise<Choreography>),
  options: EnactOptions = {},
): Run {
  const runner = jestGlobals();
  if (runner?.beforeAll === undefined) {
    throw new UsageError(
      "useChoreography needs jest's hooks. Elsewhere, call enact(), reset(), verify() and stop().",
    );
  }
  const run = new Run(refuseConcurrentTest);
  let cycle: TestCycle | undefined;
  let stopGuarding: (() => void) | undefined;
  const reported = new WeakSet<Error>();
  const takeDeaths = (): Error[] => {
    const news = cycle ? run.stage.journal.deaths.filter((death) => !reported.has(death)) : [];
    for (const death of news) reported.add(death);
    return news;
  };
  runner.beforeAll(async () => {
    const choreography = await (typeof source === 'string'
      ? Choreography.load(source)
      : typeof source === 'function'
        ? source()
        : source);
    if (!(choreography instanceof Choreography))
      throw new UsageError("useChoreography takes a descriptor's path or a Choreography.");
    await run.start(choreography.definition, options);
    const { trace } = run;
    cycle = new TestCycle(run);
    // A client may have been taken from the run beforehand.
    stopGuarding = onTestAction((target) => target === trace && refuseConcurrentTest());
  }, HOOK_TIMEOUT);
  runner.beforeEach(async () => {
    const deaths = takeDeaths();
    await cycle?.beginTest();
    reportDeaths(deaths);
  }, HOOK_TIMEOUT);
  runner.afterEach(async () => {
    const problems = await cycle?.endTest(hasTestFailed());
    takeDeaths();
    if (problems) reportTest(run, problems);
  }, HOOK_TIMEOUT);
  runner.afterAll(async () => {
    const deaths = takeDeaths();
    stopGuarding?.();
    const late = await (cycle?.finish() ?? run.stop());
    reportDeaths(deaths);
    reportLate(late ?? []);
  }, HOOK_TIMEOUT);
  return run;
}
