import type { Observation, Spool, SpoolSettings, TestPlace } from '@rehearsal/report';
import { circusState, titlesOf, type RunningTest, type TestBlock } from '../circus-state';

interface Attempt {
  readonly invocation: number | undefined;
  readonly startedAt: number | null | undefined;
  readonly observations: Observation[];
}

export interface ExpectState {
  readonly testPath?: string | undefined;
  /** The test in whose asynchronous context this is called. Older versions of jest lack it. */
  readonly currentTestIdentity?: () => unknown;
}

function testsIn(block: TestBlock): TestBlock[] {
  return block.children ? block.children.flatMap(testsIn) : [block];
}

function placeOf(test: RunningTest | undefined, { startedAt }: Attempt): TestPlace {
  if (test === undefined) return { titles: [], namesakes: 0 };
  let root: TestBlock = test;
  while (root.parent) root = root.parent;
  const titles = titlesOf(test);
  const namesakes = testsIn(root)
    .filter((other) => other.name === test.name && JSON.stringify(titlesOf(other)) === JSON.stringify(titles))
    .indexOf(test);
  return { titles, namesakes, startedAt };
}

/** jest-circus keeps what was thrown, alone or beside an error that says where the test was defined. */
function thrownOf(failure: unknown): unknown {
  return Array.isArray(failure) ? (failure[0] ?? failure[1]) : failure;
}

/** Sorts what happens in one test file by test, and hands it to the reporter. */
export class TestObserver {
  /** Under `undefined` is what happened between the tests. */
  readonly #attempts = new Map<RunningTest | undefined, Attempt>();
  #spool: Spool | undefined;

  constructor(
    private readonly settings: SpoolSettings,
    private readonly expectState: () => ExpectState,
  ) {}

  hear(observation: Observation): void {
    const test = this.#currentTest();
    let attempt = this.#attempts.get(test);
    if (attempt === undefined || attempt.invocation !== test?.invocations) {
      attempt = { invocation: test?.invocations, startedAt: test?.startedAt, observations: [] };
      this.#attempts.set(test, attempt);
    }
    attempt.observations.push(observation);
  }

  /** Hands over the earlier tests. Only now have all their hooks run, and nothing has been reset yet. */
  async beginTest(): Promise<void> {
    const current = this.#currentTest();
    if (current?.concurrent) return;
    await this.#handOver([...this.#attempts.keys()].filter((test) => test && test !== current));
  }

  async endFile(): Promise<void> {
    await this.#handOver([...this.#attempts.keys()]);
  }

  #currentTest(): RunningTest | undefined {
    const running = circusState()?.currentlyRunningTest ?? undefined;
    if (running && !running.concurrent) return running;
    const context = this.expectState().currentTestIdentity?.() as RunningTest | undefined;
    return context?.concurrent && (running || !context.status) ? context : running;
  }

  async #handOver(tests: readonly (RunningTest | undefined)[]): Promise<void> {
    for (const test of tests) {
      const attempt = this.#attempts.get(test) as Attempt;
      this.#attempts.delete(test);
      if (attempt.invocation !== test?.invocations) continue;
      // Loaded late, so that a test file which does not use Rehearsal does not pay for it.
      this.#spool ??= new (await import('@rehearsal/report')).Spool(
        this.settings,
        this.expectState().testPath ?? '',
      );
      this.#spool.write(placeOf(test, attempt), attempt.observations, test?.errors.map(thrownOf) ?? []);
    }
  }
}
