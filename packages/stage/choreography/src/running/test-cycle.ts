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
  type Problem,
  type RunningTest,
} from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import type { Stage } from './stage';
import { windDown } from './wind-down';

const POLL = 25;

/** What happens on a stage that has started as each test begins and ends. */
export class TestCycle {
  readonly #stops: (() => void)[];
  #ending: Ending | undefined;
  #test: RunningTest | undefined;
  /** Whether a hook of the test that has ended has acted since. */
  #isCleaningUp = false;

  constructor(private readonly stage: Stage) {
    const noteAction = (): void => {
      this.#ending?.noteAction();
      this.#isCleaningUp ||= this.#ending !== undefined && testHost()?.currentTest() === this.#test;
    };
    const background = (stage.trace.vocabulary.background = new Background(stage.trace));
    this.#stops = [
      () => background.stop(),
      collectClosingAssertions(),
      onTestAction(noteAction),
      stage.trace.feed.subscribe(
        (changed) => changed?.outcome === 'pending' && this.#isByHand(changed) && noteAction(),
      ),
    ];
  }

  /** Gives the test that is about to start a run with nothing in it. */
  async beginTest(): Promise<void> {
    const { stage } = this;
    const test = testHost()?.currentTest();
    await this.#finishHooks();
    this.#test = test;
    this.#ending = undefined;
    this.#isCleaningUp = false;
    await stage.reset();
    // Its hooks that came before this one have begun conversations of its own.
    if (test) for (const trace of stage.traces) trace.era.began = test.began;
  }

  /** Waits for what the test has set off, and gives its problems. What still comes of it is judged by `finish`. */
  async endTest(hasFailed: boolean): Promise<Problem[]> {
    const { stage } = this;
    const closing = this.#closingAssertions();
    await stage.windDown();
    if (!hasFailed) await this.#awaitObligations(closing);
    const unmet = hasFailed ? [] : stage.monitors.unmet(closing);
    const problems: Problem[] = [
      ...stage.problems(),
      ...unmet,
      ...stage.monitors.all.flatMap((monitor) => monitor.misnamed(true)),
    ];
    const ending = (this.#ending = new Ending(true));
    for (const { era } of stage.traces) era.end(ending);
    for (const assertion of closing) {
      const breach = assertion.judge(assertion.messages);
      if (breach !== undefined) problems.push(breach);
      else assertion.era.judges.add((messages) => assertion.judge(messages));
    }
    return problems;
  }

  /** Gives the problems that came to light after their tests had ended. */
  finish(): Problem[] {
    for (const stop of this.#stops) stop();
    return this.stage.lateProblems();
  }

  /** What a monitored rule still waits for has as long to come as it has in `toSatisfyRule`. */
  async #awaitObligations(closing: readonly ClosingAssertion[]): Promise<void> {
    const { stage } = this;
    const { trace, monitors } = stage;
    const isOwed = (): boolean =>
      !trace.feed.interruption && monitors.all.some((one) => one.unmet(closing).length > 0);
    if (!isOwed()) return;
    const deadline = clock.now() + DEFAULT_WAIT;
    do await clock.sleep(POLL);
    while (isOwed() && clock.now() < deadline);
    await stage.windDown();
  }

  /** The reset would cut off what hooks have set off, and forget a rule that they broke. */
  async #finishHooks(): Promise<void> {
    const { stage } = this;
    const ending = this.#ending;
    if (ending ? ending.cutOff === Infinity : stage.trace.era.recording.messages.length === 0) return;
    // What is yet to come of a set-up belongs in the test, but not what comes of cleaning up after the last.
    await (this.#isCleaningUp ? stage.windDown() : windDown(stage.trace, 0));
    for (const problem of stage.monitors.all.flatMap((monitor) => monitor.setUpProblems()))
      stage.trace.eras.noteSetUpProblem(problem);
  }

  #closingAssertions(): ClosingAssertion[] {
    const { messages } = this.stage.trace.era.recording;
    return closingAssertions().filter(({ time, ending }) => {
      const byHand = messages.find((message) => message.time > time && this.#isByHand(message));
      if (byHand && ending && byHand.time > ending.time) ending.noteAction(byHand.time);
      return byHand === undefined || byHand.time > (ending?.time ?? Infinity);
    });
  }

  /** With a client of its own, the test is a sender that nobody knows. */
  #isByHand(message: Message): boolean {
    if (message.stream) return message.isFromCaller && this.#isByHand(message.stream);
    const { answers, from, fromService, to, kind } = message;
    if (answers || (from ?? fromService) !== undefined) return false;
    const { links } = this.stage.trace.vocabulary;
    return kind === 'event' || !links.some((link) => link.from === undefined && link.to === to);
  }
}
