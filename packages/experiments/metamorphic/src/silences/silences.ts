import { DEFAULT_WAIT, type Message, type SettleOptions, type Trace } from '@rehearsal/core';
import { checkDuration, checkOptionNames, clock } from '@rehearsal/support';
import { OutOfTime, timeLeft, watchTest } from './deadline';
import { BREATH, withMargin, type Phase } from './habits';
import { Hearing, HORIZON, type Doubt } from './hearing';
import { markHeartbeat } from './heartbeats';
import { Listener, sortKeyOf } from './listener';
import { handsOver, isGivenUp, retryOf, unretriedIn, workOnDuplicates } from './loose-ends';
import { Routine } from './routine';

const USUAL_WAIT = 50;
/** A second full wait, besides the one after the last run, would not fit a test's default time. */
const SHORT_FIRST_WAIT = 200;
/** How much longer than the longest silence so far the next step of a back-off may be. */
const BACK_OFF = 4;
const LONGEST_BACK_OFF = 5000;

export interface SilenceOptions {
  /** A `quietFor` of 0 says that the system has no silences, so that none is listened for. */
  readonly settle?: SettleOptions | undefined;
  /** The shortest wait, if `settle` names none. */
  readonly leastWait?: number | undefined;
  /** Whether the first run gets a full wait even if it shows no silence. Default: always. */
  readonly firstInFull?: 'always' | 'never' | 'if work is handed over' | undefined;
  /** Whether the first duplicate of each sort gets a full wait. */
  readonly followsDuplicates?: boolean | undefined;
  /** Whether verdicts rest on messages and replies alone, so that work which sends nothing need not be waited for. */
  readonly isStateless?: boolean | undefined;
  readonly tester?: string | undefined;
}

/** Messages that the test itself holds back. */
export interface HeldMessages {
  /** How long that may take in all. */
  readonly time: number;
  /** Lets one go on. False if there is none. */
  releaseNext(): boolean;
}

/** Learns how long a system falls silent in the middle of its work, and waits that long at the end of each run. */
export class Silences {
  readonly hearing: Hearing;
  /** While it is set, every run gets a full wait. */
  isPatient = false;
  #abandonedFor: Error | undefined;
  readonly #hasTestEnded = watchTest();
  readonly #listener: Listener;
  readonly #leastWait: number;
  readonly #timeout: number;
  readonly #followedUp = new Set<string>();
  readonly #routine = new Routine();
  #isFirst = true;
  #hasHeardFirstOut = false;
  #listensLonger = false;
  /** Once it is, what keeps coming is a loop that a fault has set off. */
  #knowsHeartbeats = false;

  constructor(
    readonly trace: Trace,
    private readonly options: SilenceOptions,
  ) {
    const { settle = {}, leastWait = USUAL_WAIT, tester } = options;
    checkOptionNames('settle', settle, ['quietFor', 'timeout']);
    this.#leastWait = checkDuration('quietFor', settle.quietFor ?? leastWait);
    this.#timeout = checkDuration('timeout', settle.timeout ?? DEFAULT_WAIT);
    this.hearing = new Hearing(settle.quietFor === 0 ? 0 : HORIZON, tester);
    this.#listener = new Listener(trace, this.hearing.heartbeats, (one) => this.hearing.hear(one));
  }

  /** Once there is a reason, no run begins: the trace is the next test's. */
  get abandonedFor(): Error | undefined {
    if (this.#hasTestEnded())
      this.#abandonedFor ??= new OutOfTime(
        'The test ended before there was a verdict. Its time ran out, or an await is missing.',
      );
    return this.#abandonedFor;
  }

  set abandonedFor(reason: Error) {
    this.#abandonedFor = reason;
  }

  /** The quiet that ends a run. */
  get wait(): number {
    return Math.max(this.#leastWait, this.hearing.habits.wait);
  }

  get fullWait(): number {
    return Math.max(this.wait, this.hearing.horizon);
  }

  /** Returns the function that stops it. */
  listen(): () => void {
    Object.assign(this.hearing, { overtaker: undefined, shortestWait: Infinity });
    this.hearing.forgetDoubts();
    this.#isFirst ||= this.#listensLonger;
    return this.#listener.start();
  }

  isHeartbeat(message: Message): boolean {
    return message.isProbe || this.hearing.heartbeats.has(sortKeyOf(message));
  }

  /** Whether it is a heartbeat, or has come so seldom and so unasked that it may be one. */
  mayBeHeartbeat(message: Message): boolean {
    return this.isHeartbeat(message) || this.hearing.mayBeBeat(sortKeyOf(message));
  }

  /** Makes the state that a run starts from, and waits for what that sets off. */
  async prepare<Value>(action?: () => Value | PromiseLike<Value>): Promise<Value | undefined> {
    if (this.abandonedFor) throw this.abandonedFor;
    this.#enter('aside');
    const prepared = await action?.();
    const hasMoved = (): boolean => this.#listener.lastActivity !== undefined;
    await this.#untilQuiet('settling', () => (hasMoved() ? this.wait : this.#leastWait));
    if (hasMoved()) this.hearing.shortestWait = Math.min(this.hearing.shortestWait, this.wait);
    return prepared;
  }

  beginRun(): void {
    if (this.abandonedFor) throw this.abandonedFor;
    this.#enter('running');
    this.hearing.beginRun(this.trace);
  }

  /** Resolves when the run's work is over. */
  async endRun(held?: HeldMessages, inFull = false): Promise<void> {
    const { hearing } = this;
    const messages = (): Message[] => hearing.run?.messages() ?? [];
    let start: number;
    do await this.#untilQuiet('settling', () => this.#waitSince(start), (start = clock.now()), held?.time);
    while (held?.releaseNext());
    const isCutShort = this.#waitSince(start) < this.wait;
    const isFull = this.#hasNewLooseEnd(messages()) || this.isPatient || inFull;
    const quietFor = (): number => Math.max(isFull ? this.fullWait : this.wait, this.#firstWait(messages()));
    if (quietFor() > this.wait) await this.#untilQuiet('settling', quietFor, start);

    const [end, waited] = [this.#listener.lastActivity ?? start, quietFor()];
    if (hearing.run) hearing.run.end = end;
    const surprise = this.#routine.surpriseIn(messages(), hearing.run?.start ?? start);
    if (surprise && !this.isHeartbeat(surprise)) hearing.overtaker ??= String(surprise);
    if (isCutShort) this.#routine.watch(hearing.habits.pausedSorts, end + this.wait);
    hearing.shortestWait = Math.min(hearing.shortestWait, waited);
    if (waited < this.fullWait) hearing.hastyUntil = end + this.fullWait;
    else this.#noteFullWait();
    if (this.#isFirst) this.#hasHeardFirstOut = waited >= this.fullWait;
    this.#isFirst = false;
    this.#enter('aside');
  }

  /** A closed trace of the run's messages so far. */
  messagesOfRun(): Trace {
    const trace = this.trace.select(this.hearing.run?.messages() ?? []).snapshot();
    for (const message of trace) if (this.isHeartbeat(message)) markHeartbeat(message);
    return trace;
  }

  /** Waits until no run can still be at work. After one that never settled, that time will not come. */
  async hearOut(): Promise<void> {
    const { run, hastyUntil, overtaker, doubts } = this.hearing;
    if (run?.end === undefined) return this.hearing.forgetDoubts();
    if (hastyUntil > 0 || overtaker !== undefined || doubts.length > 0)
      await this.#untilQuiet('over', () => this.fullWait, run.end);
    this.#noteFullWait();
  }

  /** A stray that the first run's full wait never heard may follow a still longer silence. So may others that are still to come. */
  async listenLonger(): Promise<void> {
    const { run, horizon } = this.hearing;
    if (!this.#hasHeardFirstOut || this.#listensLonger || run?.end === undefined) return;
    this.#listensLonger = true;
    await this.#untilQuiet('over', () => 2 * horizon, run.end);
  }

  /** A back-off grows, so a run that seems to have failed may be in a longer silence than any before. */
  async outlastBackOff(): Promise<void> {
    const { run, habits, horizon } = this.hearing;
    if (run?.end === undefined || horizon === 0) return;
    const { end } = run;
    const affordable = clock.now() - end + timeLeft() - SHORT_FIRST_WAIT;
    const wait = Math.min(withMargin(BACK_OFF * habits.longestHeard), LONGEST_BACK_OFF, affordable);
    if (wait <= this.fullWait) return;
    const known = new Set(run.messages().map(sortKeyOf));
    const resumption = (): Doubt | undefined => this.hearing.doubts.find(({ sort }) => known.has(sort));
    await this.#untilQuiet('over', () => (resumption() || this.hearing.overtaker ? 0 : wait), end);
    const late = resumption();
    if (late) this.hearing.noteOvertaken(late.sort, late.lag, String(late.message));
  }

  #firstWait(messages: readonly Message[]): number {
    const { firstInFull = 'always' } = this.options;
    const { horizon, habits } = this.hearing;
    if (this.#listensLonger && (this.#isFirst || this.isPatient)) return 2 * horizon;
    if (!this.#isFirst || horizon === 0) return 0;
    const isFull = firstInFull === 'always' || (firstInFull !== 'never' && messages.some(handsOver));
    return isFull || habits.longestSilence > USUAL_WAIT ? horizon : SHORT_FIRST_WAIT;
  }

  /** Once an undisturbed run has had all its usual short pauses, there is none left to wait for. */
  #waitSince(start: number): number {
    const { habits, run } = this.hearing;
    if (this.wait === this.#leastWait || habits.longestSilence > 2 * USUAL_WAIT) return this.wait;
    const messages = run?.messages() ?? [];
    const isDisturbed = messages.some(({ injected }) => injected.length > 0);
    if (isDisturbed || !this.#routine.isKept(habits.pausedSorts, messages)) return this.wait;
    const { isStateless, settle } = this.options;
    if (!isStateless || settle?.quietFor !== undefined) return this.#leastWait;
    const waited = Math.max((this.#listener.lastActivity ?? start) - start, 0);
    return Math.max(BREATH, Math.max(this.#leastWait, habits.longestSilence) - waited);
  }

  #noteFullWait(): void {
    const { hearing } = this;
    hearing.hastyUntil = 0;
    this.#knowsHeartbeats ||= this.#followedUp.size === 0;
    for (const [sort, period] of hearing.heartbeats.disprove(clock.now()))
      hearing.noteOvertaken(sort, period, `${sort}, which had seemed a heartbeat`);
  }

  /** Each kind of loose end is followed up once. What is learnt from that holds for the other runs. */
  #hasNewLooseEnd(messages: readonly Message[]): boolean {
    if (this.hearing.horizon === 0) return false;
    const known = this.#followedUp.size;
    for (const lost of unretriedIn(messages)) {
      const sorts = [sortKeyOf(lost)];
      if (isGivenUp(lost, messages) && this.#routine.isKept(sorts, messages))
        this.#routine.watch(sorts, clock.now() + this.fullWait);
      else this.#followedUp.add(retryOf(lost));
    }
    for (const work of this.options.followsDuplicates ? workOnDuplicates(messages) : [])
      this.#followedUp.add(work);
    return this.#followedUp.size > known;
  }

  #enter(phase: Phase): void {
    this.hearing.phase = phase;
    this.hearing.heartbeats.noteWait();
    this.#listener.forget();
  }

  async #untilQuiet(phase: Phase, quietFor: () => number, since = clock.now(), extraTime = 0): Promise<void> {
    const { hearing } = this;
    hearing.phase = phase;
    hearing.heartbeats.noteWait(this.#knowsHeartbeats ? undefined : since);
    try {
      await this.#listener.untilQuiet(quietFor, this.#timeout + extraTime, since);
    } finally {
      hearing.phase = 'aside';
    }
  }
}
