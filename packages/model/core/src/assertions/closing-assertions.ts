import { clock } from '@rehearsal/support';
import { citedBy, problemWith, type Problem } from '../messages/citations';
import type { Message } from '../messages/message';
import { onTestAction } from '../testing/test-actions';
import { testHost, type RunningTest } from '../testing/test-host';
import { Ending, type Era } from '../trace/era';
import { withStubs } from '../trace/held-messages';
import type { Trace } from '../trace/trace';
import { onAwaited } from '../trace/trace-waits';

/** How a trace breaks an assertion, if it does. */
export type Breach = (trace: Trace) => Problem | undefined;

/** A negation or an upper bound that passed, and that later messages of its era could overturn. */
export class ClosingAssertion {
  readonly time = clock.now();
  readonly test: RunningTest | undefined = testHost()?.currentTest();
  readonly era: Era;
  /** Those of its era, even if a hook has reset the trace since. */
  readonly messages: readonly Message[];
  /** The test's count of assertions when it next waited for something. */
  #countAtPause: number | undefined;
  readonly #withStubs = withStubs();
  /** Set when the test's body has ended, where the runner tells. Its hooks are not the test. */
  ending: Ending | undefined;
  readonly #site = new Error().stack ?? '';

  constructor(
    readonly trace: Trace,
    private readonly takes: (message: Message) => boolean,
    private readonly breach: Breach,
  ) {
    this.era = trace.era;
    this.messages = this.era.recording.messages;
    void clock.nextTurn().then(() => (this.#countAtPause = testHost()?.assertionCount()));
  }

  /** A test has moved on if it waited and then asserted more, or let a stub return, by means that we cannot see. */
  get isSuperseded(): boolean {
    if (this.ending) return false;
    const stillWithStubs = withStubs();
    if (this.#withStubs.some((request) => request.kind === 'request' && !stillWithStubs.includes(request)))
      return true;
    return this.#countAtPause !== undefined && this.#countAtPause !== testHost()?.assertionCount();
  }

  /** Why it no longer holds, if it does not. */
  judge(messages: readonly Message[]): Problem | undefined {
    const own = messages.filter((message) => (this.ending?.owns(message) ?? true) && this.takes(message));
    const problem = this.breach(this.trace.reopened(own));
    if (problem === undefined) return undefined;
    const place = this.#site.split('\n').find((line) => this.test?.file && line.includes(this.test.file));
    const where = place === undefined ? '' : ` (${place.trim()})`;
    const headline = `An assertion with which the test ended${where} held only until the next message.`;
    return problemWith(citedBy(problem), `${headline}\n${String(problem)}`);
  }
}

let standing: ClosingAssertion[] = [];
let collectors = 0;
let stops: (() => void)[] = [];

/** Keeps the assertions after which the test does nothing more, until the result is called. */
export function collectClosingAssertions(): () => void {
  if (collectors++ === 0) stops = [onTestAction(noteAction), onAwaited(noteAwaited)];
  return () => {
    if (--collectors > 0) return;
    for (const stop of stops) stop();
    standing = [];
  };
}

/** A hook's call begins a conversation of its own, but what it releases goes on in the test's. */
function noteAction(target: object | undefined): void {
  if (standing.length === 0) return;
  standing = standing.filter(({ ending }) => ending && target);
  for (const { ending } of standing) ending?.noteAction();
}

/** A test that has waited for a message did not end with what it asserted before that came. */
function noteAwaited(messages: readonly Message[]): void {
  standing = standing.filter(
    ({ time, ending }) => ending ?? messages.every((message) => message.time < time),
  );
}

/** From here on, what happens is the doing of hooks. */
export function noteTestBodyEnded(): void {
  if (standing.length === 0) return;
  const ending = new Ending(true);
  for (const assertion of closingAssertions()) assertion.ending = ending;
}

/** Undefined if nobody will judge it again. */
export function noteClosingAssertion(trace: Trace, breach: Breach): ClosingAssertion | undefined {
  const { source } = trace;
  if (collectors === 0 || source === undefined) return undefined;
  standing.push(new ClosingAssertion(source.trace, source.takes, breach));
  return standing.at(-1);
}

/** Those of the running test. */
export function closingAssertions(): ClosingAssertion[] {
  const test = testHost()?.currentTest();
  return (standing = standing.filter((one) => one.test === test && !one.isSuperseded));
}
