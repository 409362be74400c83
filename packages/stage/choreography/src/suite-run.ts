import { onTestAction, type Problem } from '@rehearsal/core';
import type { Choreography } from './choreography';
import type { EnactOptions } from './enact-options';
import { Run } from './run';
import type { Stage } from './running/stage';
import { TestCycle } from './running/test-cycle';

/** One run that the tests of a suite share. A test runner's four hooks call `start`, `beginTest`, `endTest` and `finish`. */
export class SuiteRun {
  /** It can be handed out at once, and used after `start`. */
  readonly run: Run;
  readonly #reported = new WeakSet<Error>();
  #stage: Stage | undefined;
  #cycle: TestCycle | undefined;
  #stopGuarding: (() => void) | undefined;

  /** @param checkUse Throws where the run must not be used. */
  constructor(private readonly checkUse: () => void) {
    this.run = new Run(() => this.#stage, checkUse);
  }

  async start(choreography: Choreography, options: EnactOptions): Promise<void> {
    const stage = (this.#stage = choreography.stageFor(this.run, options));
    await stage.start();
    this.#cycle = new TestCycle(stage);
    // A client may have been taken from the run beforehand.
    this.#stopGuarding = onTestAction((target) => target === stage.trace && this.checkUse());
  }

  /** Resets the run. Gives the deaths of services since the last test. */
  async beginTest(): Promise<Error[]> {
    const deaths = this.#takeDeaths();
    await this.#cycle?.beginTest();
    return deaths;
  }

  /** Waits for what the test has set off, and gives its problems. Undefined if the run never started. */
  async endTest(hasFailed: boolean): Promise<Problem[] | undefined> {
    const problems = await this.#cycle?.endTest(hasFailed);
    this.#takeDeaths();
    return problems;
  }

  /** Stops the run, and gives what no test was there to report. */
  async finish(): Promise<{ deaths: Error[]; problems: Problem[] }> {
    const deaths = this.#takeDeaths();
    this.#stopGuarding?.();
    try {
      return { deaths, problems: this.#cycle?.finish() ?? [] };
    } finally {
      await this.run.stop();
    }
  }

  #takeDeaths(): Error[] {
    const deaths = (this.#cycle && this.#stage?.journal.deaths) ?? [];
    const news = deaths.filter((death) => !this.#reported.has(death));
    for (const death of news) this.#reported.add(death);
    return news;
  }
}
