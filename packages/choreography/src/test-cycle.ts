import {
  clock,
  closingAssertions,
  collectClosingAssertions,
  DEFAULT_WAIT,
  Ending,
  onTestAction,
  testHost,
  type ClosingAssertion,
  type Message,
} from '@rehearsal/core';
import type { Run } from './run';

const POLL = 25;

/** What a test runner's hooks do with a run that has started. */
export class TestCycle {
  readonly #stops: (() => void)[];
  #ending: Ending | undefined;

  constructor(private readonly run: Run) {
    const noteAction = (): void => {
      if (this.#ending) this.#ending.cutOff = Math.min(this.#ending.cutOff, clock.now());
    };
    this.#stops = [
      collectClosingAssertions(),
      onTestAction(noteAction),
      run.trace.subscribe(
        (changed) => changed?.outcome === 'pending' && this.#isByHand(changed) && noteAction(),
      ),
    ];
  }

  /** Gives the test that is about to start a run with nothing in it. */
  async beginTest(): Promise<void> {
    const { run } = this;
    const began = testHost()?.currentTest()?.began;
    await this.#finishSetUp();
    this.#ending = undefined;
    await run.reset();
    // Its hooks that came before this one have begun conversations of its own.
    if (began !== undefined) for (const trace of run.stage.traces) trace.era.began = began;
  }

  /** Waits for what the test has set off, and gives its problems. What still comes of it is judged by `finish`. */
  async endTest(hasFailed: boolean): Promise<string[]> {
    const { run } = this;
    const { traces, windDown } = run.stage;
    const closing = this.#closingAssertions();
    await windDown.run();
    if (!hasFailed) await this.#awaitObligations(closing);
    const unmet = hasFailed ? [] : run.unmetRules(closing);
    const problems = [
      ...run.problems(),
      ...unmet,
      ...run.monitors.flatMap((monitor) => monitor.misnamed(true)),
    ];
    const ending = (this.#ending = new Ending(true));
    for (const { era } of traces) era.end(ending);
    for (const assertion of closing) {
      const breach = assertion.judge(assertion.messages);
      if (breach !== undefined) problems.push(breach);
      else assertion.era.judges.add((messages) => assertion.judge(messages));
    }
    return problems;
  }

  /** Stops the run, and gives the problems that came to light after their tests had ended. */
  async finish(): Promise<string[]> {
    const { run } = this;
    for (const stop of this.#stops) stop();
    try {
      return run.lateProblems();
    } finally {
      await run.stop();
    }
  }

  /** What a monitored rule still waits for has as long to come as it has in `toSatisfyRule`. */
  async #awaitObligations(closing: readonly ClosingAssertion[]): Promise<void> {
    const { trace, monitors, stage } = this.run;
    const isOwed = (): boolean =>
      !trace.interruption && monitors.some((one) => one.unmet(closing).length > 0);
    if (!isOwed()) return;
    const deadline = clock.now() + DEFAULT_WAIT;
    do await clock.sleep(POLL);
    while (isOwed() && clock.now() < deadline);
    await stage.windDown.run();
  }

  /** The reset would cut off what the set-up has set off, and forget a rule that it broke. */
  async #finishSetUp(): Promise<void> {
    const { run } = this;
    const ending = this.#ending;
    if (ending ? ending.cutOff === Infinity : run.trace.era.recording.messages.length === 0) return;
    await run.stage.windDown.run();
    for (const problem of run.monitors.flatMap((monitor) => monitor.setUpProblems()))
      run.trace.eras.noteSetUpProblem(problem);
  }

  #closingAssertions(): ClosingAssertion[] {
    const { messages } = this.run.trace.era.recording;
    const lastByHand = messages.findLast((message) => this.#isByHand(message))?.time ?? 0;
    return closingAssertions().filter(({ time }) => time > lastByHand);
  }

  /** With a client of its own, the test is a sender that nobody knows. */
  #isByHand({ answers, from, fromService, to, kind }: Message): boolean {
    if (answers || (from ?? fromService) !== undefined) return false;
    const { links } = this.run.trace.vocabulary;
    return kind === 'event' || !links.some((link) => link.from === undefined && link.to === to);
  }
}
