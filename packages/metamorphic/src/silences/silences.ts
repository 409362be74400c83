import {
  checkDuration,
  checkOptionNames,
  clock,
  DEFAULT_WAIT,
  type Message,
  type SettleOptions,
  type Trace,
} from '@rehearsal/core';
import type { Phase } from './habits';
import { Hearing, HORIZON } from './hearing';
import { markHeartbeat } from './heartbeats';
import { Listener, sortKeyOf } from './listener';
import { looseEndsOf } from './loose-ends';

const USUAL_WAIT = 50;

export interface SilenceOptions {
  /** A `quietFor` of 0 says that the system has no silences, so that none is listened for. */
  readonly settle?: SettleOptions | undefined;
  /** The shortest wait, if `settle` names none. */
  readonly leastWait?: number | undefined;
  /** How long to listen after the first run, unless that shows a silence. Default: a full wait. */
  readonly firstWait?: number | undefined;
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
  readonly #listener: Listener;
  readonly #leastWait: number;
  readonly #timeout: number;
  readonly #followedUp = new Set<string>();
  #firstWait: number;
  /** Once it is, what keeps coming is a loop that a fault has set off. */
  #knowsHeartbeats = false;

  constructor(
    readonly trace: Trace,
    { settle = {}, leastWait = USUAL_WAIT, firstWait = HORIZON, tester }: SilenceOptions,
  ) {
    checkOptionNames('settle', settle, ['quietFor', 'timeout']);
    this.#leastWait = checkDuration('quietFor', settle.quietFor ?? leastWait);
    this.#timeout = checkDuration('timeout', settle.timeout ?? DEFAULT_WAIT);
    this.hearing = new Hearing(settle.quietFor === 0 ? 0 : HORIZON, tester);
    this.#firstWait = Math.min(firstWait, this.hearing.horizon);
    this.#listener = new Listener(trace, this.hearing.heartbeats, (one) => this.hearing.hear(one));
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
    return this.#listener.start();
  }

  isHeartbeat(message: Message): boolean {
    return this.hearing.heartbeats.has(sortKeyOf(message));
  }

  /** Whether it is a heartbeat, or has come so seldom and so unasked that it may be one. */
  mayBeHeartbeat(message: Message): boolean {
    return this.isHeartbeat(message) || this.hearing.mayBeBeat(sortKeyOf(message));
  }

  /** Makes the state that a run starts from, and waits for what that sets off. */
  async prepare<Value>(action?: () => Value | PromiseLike<Value>): Promise<Value | undefined> {
    this.#enter('aside');
    const prepared = await action?.();
    const hasMoved = (): boolean => this.#listener.lastActivity !== undefined;
    await this.#untilQuiet('settling', () => (hasMoved() ? this.wait : this.#leastWait));
    if (hasMoved()) this.hearing.shortestWait = Math.min(this.hearing.shortestWait, this.wait);
    return prepared;
  }

  beginRun(): void {
    this.#enter('running');
    this.hearing.beginRun(this.trace);
  }

  /** Resolves when the run's work is over. */
  async endRun(held?: HeldMessages): Promise<void> {
    const { hearing } = this;
    let start: number;
    do await this.#untilQuiet('settling', () => this.wait, (start = clock.now()), held?.time);
    while (held?.releaseNext());
    const isFull = this.#hasNewLooseEnd() || this.isPatient;
    const firstWait = this.#firstWait;
    const quietFor = (): number =>
      isFull || (firstWait > 0 && hearing.habits.longestSilence > USUAL_WAIT)
        ? this.fullWait
        : Math.max(this.wait, firstWait);
    if (quietFor() > this.wait) await this.#untilQuiet('settling', quietFor, start);

    const [end, waited] = [this.#listener.lastActivity ?? start, quietFor()];
    if (hearing.run) hearing.run.end = end;
    hearing.shortestWait = Math.min(hearing.shortestWait, waited);
    if (waited < this.fullWait) hearing.hastyUntil = end + this.fullWait;
    else this.#noteFullWait();
    this.#firstWait = 0;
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

  #noteFullWait(): void {
    const { hearing } = this;
    hearing.hastyUntil = 0;
    this.#knowsHeartbeats ||= this.#followedUp.size === 0;
    for (const [sort, period] of hearing.heartbeats.disprove(clock.now()))
      hearing.noteOvertaken(sort, period, `${sort}, which had seemed a heartbeat`);
  }

  /** Each kind of loose end is followed up once. What is learnt from that holds for the other runs. */
  #hasNewLooseEnd(): boolean {
    const { horizon, run } = this.hearing;
    const known = this.#followedUp.size;
    for (const end of horizon > 0 && run ? looseEndsOf(run.messages()) : []) this.#followedUp.add(end);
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
