import { AsyncLocalStorage } from 'node:async_hooks';
import { clock, entryFile, loadDependency, UsageError } from '@rehearsal/support';
import { endBody, Gatherer, TestEnding, type Action, type Runner } from '@rehearsal/testing';
import * as vitest from 'vitest';
import type { RunnerTestCase, RunnerTestFile } from 'vitest';
import { fileKey } from './file-key';
import { VitestAttempt } from './vitest-attempt';

const END_TIMEOUT = 30 * 60_000;

interface Tasks {
  getCurrentTest(): RunnerTestCase | undefined;
  getFn(task: RunnerTestCase): Action;
  readonly setFn: (task: RunnerTestCase, body: Action) => void;
}

/** vitest 4.1 moved these. */
function loadTasks(): Tasks {
  const { TestRunner: runner } = vitest as { TestRunner?: typeof vitest.TestRunner };
  if (runner === undefined) return loadDependency<Tasks>('vitest/suite');
  const tasks = { getCurrentTest: runner.getCurrentTest, getFn: runner.getTestFn, setFn: runner.setTestFn };
  if ((tasks.setFn as unknown) !== tasks.getFn) return tasks;
  // In 4.1 the setter is the getter by mistake, and `vitest/suite` prints a warning.
  // Node's own `require`, since that of the vm pools cannot load an ES module.
  const { createRequire } = process.getBuiltinModule('node:module');
  const manifest = createRequire(entryFile('main')).resolve('vitest/package.json');
  return { ...tasks, setFn: (createRequire(manifest)('@vitest/runner') as Tasks).setFn };
}

const tasks = loadTasks();
const gatherer = Gatherer.askedFor(process.env)?.listen();
const attempts = new WeakMap<RunnerTestCase, VitestAttempt>();
const concurrentAttempt = new AsyncLocalStorage<VitestAttempt>();
/** Takes what a hook outside the tests leaves unfinished. */
const betweenTests = new TestEnding();
let lastFile: RunnerTestFile | undefined;

function keyOf({ filepath, projectName }: RunnerTestFile): string {
  return fileKey(filepath, projectName);
}

function throwAll(errors: readonly unknown[]): void {
  if (errors.length > 0) throw errors.length === 1 ? errors[0] : new AggregateError(errors);
}

/** Only its own function tells a test's body from its hooks, and one concurrent test from another. */
function watchBody(task: RunnerTestCase): void {
  const body = tasks.getFn(task);
  tasks.setFn(task, async () => {
    const attempt = attemptOf(task);
    if (attempt.limit && !attempt.isConcurrent) attempt.deadline = clock.now() + attempt.limit.timeout;
    try {
      await (attempt.isConcurrent ? concurrentAttempt.run(attempt, body) : body());
      endBody(attempt);
    } finally {
      attempt.deadline = undefined;
    }
  });
}

function attemptOf(task: RunnerTestCase): VitestAttempt {
  const known = attempts.get(task);
  if (known?.isLatest) return known;
  if (known === undefined) watchBody(task);
  const attempt = new VitestAttempt(task);
  attempts.set(task, attempt);
  lastFile = task.file;
  // These run after all hooks, whatever those threw, and in reverse order.
  task.context.onTestFinished(() => {
    attempt.isOver = true;
    gatherer?.handOver(keyOf(task.file), attempt);
  }, END_TIMEOUT);
  task.context.onTestFinished(
    async () => throwAll(await attempt.ending.end(attempt.failures().length > 0)),
    END_TIMEOUT,
  );
  return attempt;
}

function current(): VitestAttempt | undefined {
  const concurrent = concurrentAttempt.getStore();
  if (concurrent && !concurrent.isOver) return concurrent;
  const task = tasks.getCurrentTest();
  const attempt = task && attemptOf(task);
  return attempt?.isOver ? undefined : attempt;
}

/** Makes a concurrent test known to its hook. */
function inTest(action: (attempt: VitestAttempt) => unknown): (context: vitest.TestContext) => Promise<void> {
  return async ({ task }) => {
    const attempt = attemptOf(task);
    await (attempt.isConcurrent ? concurrentAttempt.run(attempt, action, attempt) : action(attempt));
  };
}

/** What `beforeAll` returns runs after every `afterAll`, so its error skips none of them. */
function atLast(action: Action): void {
  vitest.beforeAll(() => action, END_TIMEOUT);
}

export function vitestRunner(): Runner {
  if (tasks.getCurrentTest() === undefined) {
    vitest.beforeEach(inTest(() => undefined));
    atLast(async () => {
      if (lastFile) gatherer?.endFile(keyOf(lastFile));
      throwAll(await betweenTests.end());
    });
  }
  return {
    beforeAll(action, timeout) {
      // vitest would take the hook and never run it.
      if (tasks.getCurrentTest())
        throw new UsageError(
          'useChoreography and useSpanReceiver define hooks, so call them outside the tests.',
        );
      vitest.beforeAll(async () => void (await action()), timeout);
    },
    beforeEach: (action, timeout) => vitest.beforeEach(inTest(action), timeout),
    afterEach(action, timeout) {
      vitest.beforeEach(inTest(({ ending }) => ending.owe(action)));
      vitest.afterEach(
        inTest(({ ending }) => ending.run(action)),
        timeout,
      );
    },
    afterAll(action, timeout) {
      const ending = new TestEnding();
      ending.owe(action);
      vitest.afterAll(() => ending.run(action), timeout);
      atLast(async () => throwAll(await ending.end()));
    },
    test: (name, body, timeout) => vitest.test(name, () => body(), timeout),
    tests: {
      current,
      assertionCount: () => vitest.expect.getState().assertionCalls,
      deadline: () => current()?.deadline,
    },
    isInConcurrentTest: () => current()?.isConcurrent ?? false,
    failLater: (error) => (current()?.ending ?? betweenTests).failLater(error),
  };
}
