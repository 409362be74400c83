import { OUR_MARK, traceIdOf, type Message, type Trace } from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import { Habits, type Phase } from './habits';
import { Heartbeats, LEAST_BEATS } from './heartbeats';
import type { Utterance } from './listener';
import { mayBeWork } from './loose-ends';

/** How long a full wait is: it outlasts a silence of one second. */
export const HORIZON = 1100;

/** A message that may be the work of a run which has been judged. */
export interface Doubt extends Utterance {
  readonly phase: Phase;
  /** How long after the last run's last message. */
  readonly lag: number;
}

/** Tells whose work each message is: the current run's, a judged run's, or a clock's. */
export class Hearing {
  readonly heartbeats = new Heartbeats(HORIZON);
  readonly habits: Habits;
  phase: Phase = 'aside';
  /** `end` is the time of its last message. It has none while it goes on, and if it never settled. */
  run: { readonly start: number; readonly messages: () => Message[]; end?: number } | undefined;
  /** Until when a run that got less than a full wait may still be at work. */
  hastyUntil = 0;
  /** The shortest wait on which a verdict rests. */
  shortestWait = Infinity;
  /** What showed that a judged run was cut short. */
  overtaker: string | undefined;
  #doubts: Doubt[] = [];
  #lastEnd = 0;
  readonly #counts = new Map<string, { heard: number; doubted: number }>();
  readonly #origins = new Map<string, Hearing['run']>();

  /** @param horizon The longest silence that is listened for. */
  constructor(
    readonly horizon: number,
    private readonly tester = 'test',
  ) {
    this.habits = new Habits(this.heartbeats, horizon);
  }

  get doubts(): readonly Doubt[] {
    return this.#doubts.filter((doubt) => !this.habits.explains(doubt, doubt.phase));
  }

  timesHeard(sort: string): number {
    return this.#counts.get(sort)?.heard ?? 0;
  }

  /** Whether no run could ever account for a message of this sort. */
  isStranger(sort: string): boolean {
    return this.timesHeard(sort) === this.#counts.get(sort)?.doubted;
  }

  /** Whether it may be a heartbeat that is too slow to have shown its rhythm yet. */
  mayBeBeat(sort: string): boolean {
    const { heard = 0, doubted = 0 } = this.#counts.get(sort) ?? {};
    return heard < LEAST_BEATS && (doubted > 0 || this.habits.followsSilence(sort));
  }

  forgetDoubts(): void {
    this.#doubts = [];
  }

  beginRun(trace: Trace): void {
    const [era, first] = [trace.era, trace.length];
    this.#lastEnd = this.run?.end ?? this.#lastEnd;
    this.run = { start: clock.now(), messages: () => trace.messages.slice(era.isOver ? 0 : first) };
  }

  /** The system may be silent for this long before this sort of message, and a judged run did not wait for it. */
  noteOvertaken(sort: string, silence: number, what: string): void {
    this.habits.noteSilence(sort, silence);
    this.overtaker ??= what;
  }

  hear(utterance: Utterance): void {
    const { message, sort, silence = 0, isLate } = utterance;
    const { phase, habits } = this;
    const now = clock.now();
    const origin = this.#originOf(utterance);
    if (message.from === this.tester || (isLate && origin === undefined && traceIdOf(message.headers)))
      return;
    const beat = { time: now, lag: now - (this.run?.start ?? now) };
    if (this.horizon > 0)
      this.heartbeats.note(sort, beat, () => mayBeWork(message, this.run?.messages() ?? []));
    if (this.heartbeats.has(sort)) return;
    const count = this.#counts.get(sort) ?? { heard: 0, doubted: 0 };
    this.#counts.set(sort, count);
    if (count.heard++ > 0) habits.noteRecurrence(utterance);

    // A sender that is busy with this run may go on with an old conversation by right.
    const isUnprompted =
      isLate || (utterance.silence !== undefined && !habits.explains(utterance, 'settling'));
    const isIdle = utterance.silence !== undefined && utterance.past === 'none';
    if (origin?.end !== undefined && (isUnprompted || isIdle))
      return this.noteOvertaken(sort, now - origin.end, String(message));
    if (this.horizon === 0) return;
    if (phase === 'over' || now < this.hastyUntil) {
      if (habits.explains(utterance, phase)) return;
      count.doubted++;
      this.#doubts.push({ ...utterance, phase, lag: now - (this.run?.end ?? this.#lastEnd) });
    } else if (!isLate) {
      habits.learn(utterance, phase);
      if (phase === 'settling' && silence > this.shortestWait) this.overtaker ??= String(message);
    }
  }

  /** The run that began the message's conversation. Only an id of our own making is sure to be used once. */
  #originOf({ message, isLate }: Utterance): Hearing['run'] {
    const id = traceIdOf(message.headers);
    if (!id?.startsWith(OUR_MARK)) return undefined;
    const isInRun = this.run?.end === undefined && this.phase !== 'aside';
    if (!isLate && !this.#origins.has(id)) this.#origins.set(id, isInRun ? this.run : undefined);
    return this.#origins.get(id);
  }
}
