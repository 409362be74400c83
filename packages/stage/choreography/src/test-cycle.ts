import {
  Background,
  closingAssertions,
  collectClosingAssertions,
  DEFAULT_WAIT,
  Ending,
  onTestAction,
  testHost,
  type ClosingAssertion,
  type Message,
  type RunningTest,
} from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import type { Run } from './run';
import { windDown } from './running/wind-down';

const POLL = 25;

/** What a test runner's hooks do with a run that has started. */
export class TestCycle {
  readonly #stops: (() => void)[];
  #ending: Ending | undefined;
  #test: RunningTest | undefined;
  /** Whether a hook of the test that has ended has acted since. */
  #isCleaningUp = false;

  constructor(private readonly run: Run) {
    const noteAction = (): void => {
      this.#ending?.noteAction();
      this.#isCleaningUp ||= this.#ending !== undefined && testHost()?.currentTest() === this.#test;
    };
    const background = (run.trace.vocabulary.background = new Background(run.trace));
    this.#stops = [
      () => background.stop(),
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
    const test = testHost()?.currentTest();
    await this.#finishHooks();
    this.#test = test;
    this.#ending = undefined;
    this.#isCleaningUp = false;
    await run.reset();
    // Its hooks that came before this one have begun conversations of its own.
    if (test) for (const trace of run.stage.traces) trace.era.began = test.began;
  }

  /** Waits for what the test has set off, and gives its problems. What still comes of it is judged by `finish`. */
  async endTest(hasFailed: boolean): Promise<string[]> {
    const { run } = this;
    const closing = this.#closingAssertions();
    await run.stage.windDown();
    if (!hasFailed) await this.#awaitObligations(closing);
    const unmet = hasFailed ? [] : run.unmetRules(closing);
    const problems = [
      ...run.problems(),
      ...unmet,
      ...run.monitors.flatMap((monitor) => monitor.misnamed(true)),
    ];
    const ending = (this.#ending = new Ending(true));
    for (const { era } of run.stage.traces) era.end(ending);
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
    await stage.windDown();
  }

  /** The reset would cut off what hooks have set off, and forget a rule that they broke. */
  async #finishHooks(): Promise<void> {
    const { run } = this;
    const ending = this.#ending;
    if (ending ? ending.cutOff === Infinity : run.trace.era.recording.messages.length === 0) return;
    // What is yet to come of a set-up belongs in the test, but not what comes of cleaning up after the last.
    await (this.#isCleaningUp ? run.stage.windDown() : windDown(run.trace, 0));
    for (const problem of run.monitors.flatMap((monitor) => monitor.setUpProblems()))
      run.trace.eras.noteSetUpProblem(problem);
  }

  #closingAssertions(): ClosingAssertion[] {
    const { messages } = this.run.trace.era.recording;
    return closingAssertions().filter(({ time, ending }) => {
      const byHand = messages.find((message) => message.time > time && this.#isByHand(message));
      if (byHand && ending && byHand.time > ending.time) ending.noteAction(byHand.time);
      return byHand === undefined || byHand.time > (ending?.time ?? Infinity);
    });
  }

  /** With a client of its own, the test is a sender that nobody knows. */
  #isByHand({ answers, from, fromService, to, kind }: Message): boolean {
    if (answers || (from ?? fromService) !== undefined) return false;
    const { links } = this.run.trace.vocabulary;
    return kind === 'event' || !links.some((link) => link.from === undefined && link.to === to);
  }
}
