import { AsyncResource } from 'node:async_hooks';
import { after, afterEach, before, beforeEach, test } from 'node:test';
import { endBody, Gatherer, TestEnding, type Runner } from '@rehearsal/testing';
import { expect } from 'expect';
import { fileOf, NodeAttempt, type Context } from './node-attempt';

/** A parent stands before its subtests. */
const running: NodeAttempt[] = [];
/** Takes what cannot be put down to one test. */
const ofNoTest = new TestEnding();
let gatherer: Gatherer | undefined;

/** Late, since without `--test` the reporter loads after the test file. */
function gather(): void {
  if (gatherer) return;
  gatherer = Gatherer.askedFor(process.env)?.listen();
  if (gatherer) process.prependListener('exit', () => gatherer?.endFile(fileOf()));
}

function attemptOf(context: unknown): NodeAttempt | undefined {
  return running.find((attempt) => attempt.context === context);
}

async function end(attempt: NodeAttempt): Promise<void> {
  const errors = await attempt.ending.end(attempt.failures().length > 0);
  endBody(attempt);
  running.splice(running.indexOf(attempt), 1);
  attempt.addFailures(
    running.some((other) => other.isConcurrent) ? errors : [...(await ofNoTest.end()), ...errors],
  );
  gatherer?.handOver(attempt.file, attempt);
  attempt.throwAsOne();
}

async function begin(context: Context): Promise<void> {
  gather();
  const attempt = new NodeAttempt(context);
  const rivals = running.filter((other) => !attempt.isWithin(other));
  if (rivals.length > 0) for (const one of [attempt, ...rivals]) one.isConcurrent = true;
  const parent = attempt.isConcurrent ? undefined : running.at(-1);
  context.after(() => end(attempt));
  running.push(attempt);
  if (parent === undefined || parent.hasSubtests) return;
  // Hooks run around subtests too, and their reset would lose what the parent has done so far.
  parent.hasSubtests = true;
  running.pop();
  await parent.ending.runEarly();
  running.push(attempt);
}

export function nodeRunner(): Runner {
  gather();
  beforeEach((context) => begin(context as Context));
  let starting: Promise<unknown> = Promise.resolve();
  return {
    // At the top of a file, Node starts each `before` at once.
    beforeAll: (action) => before(() => (starting = starting.then(action, action))),
    beforeEach: (action) => beforeEach(() => action()),
    afterEach(action) {
      beforeEach((context) => attemptOf(context)?.ending.owe(action));
      afterEach((context) => attemptOf(context)?.ending.run(action));
    },
    afterAll(action) {
      // An error here would skip the user's hooks, and the process would wait for what they close.
      const failLast = AsyncResource.bind((error: unknown) => after(() => Promise.reject(error)));
      after(() => Promise.resolve().then(action).catch(failLast));
    },
    test: (name, body, timeout) => void test(name, { timeout }, async () => void (await body())),
    tests: {
      current: () => running.at(-1),
      assertionCount: () => expect.getState().assertionCalls,
      deadline: () => undefined,
    },
    isInConcurrentTest: () => running.some(({ isConcurrent }) => isConcurrent),
    failLater(error) {
      const attempt = running.at(-1);
      return (attempt && !attempt.isConcurrent ? attempt.ending : ofNoTest).failLater(error);
    },
    earlyUse:
      'The run of useChoreography has not started yet. Use it in tests and hooks. At the top of a file, node:test ' +
      'starts all before() hooks at once, so put useChoreography and your before() into a describe().',
  };
}
