import { clock, indent, TimeoutError } from '@rehearsal/support';
import { inTime, OutOfTime } from './deadline';
import { UNHEARD } from './habits';
import type { Doubt } from './hearing';
import type { Silences } from './silences';

const MOST_PASSES = 5;

/** Ends a search whose verdicts rest on too short a wait. Its message names what showed that. */
export class StartAgain extends Error {}

/** A search that messages kept overtaking, however long it waited. */
export class Unfinished extends Error {}

/** One verdict, with the runs that it takes. */
export interface Trial<Outcome> {
  /** It may be called again, so it must not count or store its outcome. */
  play(): Promise<Outcome>;
  isRed?(outcome: Outcome): boolean;
  /** Judges the state again, without running anything. Work that sends no message may have changed the answer. */
  hasChanged?(outcome: Outcome): Promise<boolean>;
}

interface Judged {
  readonly end: number;
  replay(): Promise<void>;
  hasChanged(): Promise<boolean>;
}

/** Sees to it that no verdict rests on a run whose work was not over. */
export class Trials {
  #judged: Judged[] = [];
  #hasBeenRed = false;

  constructor(readonly silences: Silences) {}

  /** Runs a search made of trials, and again from its start whenever its waits turn out too short. */
  search<Result>(search: () => Promise<Result>): Promise<Result> {
    const { silences } = this;
    return inTime(this.#search(search), () => {
      const advice =
        silences.hearing.horizon > 0
          ? ` Each run waits for ${silences.wait} ms of quiet, and some for ${silences.fullWait} ms. If the system never works in silence, settle: { quietFor: 0 } turns these waits off.`
          : '';
      return (silences.abandonedFor = new OutOfTime(
        `The test's time ran out before there was a verdict. Give it a longer timeout, or fewer runs.${advice}`,
      ));
    });
  }

  async #search<Result>(search: () => Promise<Result>): Promise<Result> {
    for (let pass = 1; ; pass++) {
      const stop = this.begin();
      try {
        const result = await search();
        await this.#confirmLast();
        await this.#dispelDoubts();
        return result;
      } catch (error) {
        if (!(error instanceof StartAgain)) throw error;
        if (pass < MOST_PASSES) continue;
        throw new Unfinished(
          `Messages kept coming after their run had been judged, though the wait was raised to ${this.silences.wait} ms. ` +
            `If the system can be silent for longer, give that time as settle.quietFor. The last was:\n${indent(error.message)}`,
        );
      } finally {
        stop();
      }
    }
  }

  /** For trials within the search of another system. Returns the function that ends them. */
  begin(): () => void {
    this.#judged = [];
    this.#hasBeenRed = false;
    return this.silences.listen();
  }

  async judge<Outcome>(trial: Trial<Outcome>): Promise<Outcome> {
    const attempt = async (): Promise<PromiseSettledResult<Outcome>> =>
      (await Promise.allSettled([trial.play()]))[0];
    const isRed = (result: PromiseSettledResult<Outcome>): boolean =>
      result.status === 'rejected' || (trial.isRed?.(result.value) ?? false);
    const { hearing } = this.silences;
    const heartbeats = hearing.heartbeats.size;
    let result = await attempt();
    if (result.status === 'rejected' && result.reason instanceof StartAgain) throw result.reason;
    const hasChanged = async (): Promise<boolean> =>
      result.status === 'fulfilled' && ((await trial.hasChanged?.(result.value)) ?? false);
    const replay = async (): Promise<void> => {
      const wasRed = isRed(result);
      result = await attempt();
      if (isRed(result) && !wasRed)
        this.#waitInFull('a run that held at first, and failed when it was repeated');
    };
    this.#judged.push({ end: clock.now(), replay, hasChanged });

    if (isRed(result) && !this.#hasBeenRed) {
      await this.#confirmLast();
      if (hearing.doubts.length === 0) await this.#hearOut(() => this.silences.outlastBackOff());
    }
    await this.#dispelDoubts();
    // Its first beats were taken for work.
    if (isRed(result) && hearing.heartbeats.size > heartbeats) await replay();
    this.#hasBeenRed ||= isRed(result);
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  }

  /** Hears the last trial out. If it was judged in haste, it is judged again. */
  async #confirmLast(): Promise<void> {
    const { hearing, abandonedFor } = this.silences;
    if (abandonedFor) throw abandonedFor;
    const wasHasty = hearing.hastyUntil > 0;
    await this.#hearOut();
    if (wasHasty && hearing.doubts.length === 0 && (await this.#judged.at(-1)?.hasChanged()))
      this.#waitInFull('a change of state with no message');
  }

  /** Finds out whether a stray message was the last trial's own, an earlier one's, or chance. */
  async #dispelDoubts(): Promise<void> {
    const { silences } = this;
    const { hearing } = silences;
    const [doubt] = hearing.doubts;
    if (doubt === undefined && hearing.overtaker === undefined) return;
    await this.#hearOut();
    // It was a heartbeat, which the last trial may have taken for work.
    if (hearing.doubts.length === 0) return await this.#judged.at(-1)?.replay();
    if (hearing.doubts.some(({ sort }) => hearing.isStranger(sort)))
      await this.#hearOut(() => silences.listenLonger());
    const since = (doubt?.message.time ?? Infinity) - silences.fullWait;
    const suspects = this.#judged.filter(({ end }) => end >= since);
    await this.#replay(this.#judged.slice(-1), true);
    const unexplained = hearing.doubts;
    hearing.forgetDoubts();
    if (unexplained.length === 0) return;

    // A stranger is noticed wherever it lands, so the quick way will do. So it will for what is likely chance.
    const strangers = new Map(
      unexplained.flatMap(({ sort }) => (hearing.isStranger(sort) ? [[sort, hearing.timesHeard(sort)]] : [])),
    );
    const isQuick = unexplained.every(
      (one) => strangers.has(one.sort) || hearing.habits.isSluggish(one, one.phase),
    );
    await this.#replay(suspects.reverse(), !isQuick);
    const recurring = unexplained.find(
      ({ sort, way }) =>
        hearing.doubts.some((again) => again.way === way) ||
        hearing.timesHeard(sort) > (strangers.get(sort) ?? Infinity),
    );
    if (recurring)
      this.#waitInFull(String(recurring.message), [recurring, ...unexplained, ...hearing.doubts]);
    hearing.forgetDoubts();
  }

  async #replay(trials: readonly Judged[], isPatient: boolean): Promise<void> {
    const { silences } = this;
    silences.isPatient = isPatient;
    try {
      for (const trial of trials) if (silences.hearing.overtaker === undefined) await trial.replay();
    } finally {
      silences.isPatient = false;
    }
    await this.#hearOut();
  }

  async #hearOut(wait = () => this.silences.hearOut()): Promise<void> {
    try {
      await wait();
    } catch (error) {
      if (error instanceof TimeoutError) this.#waitInFull(error.message);
      throw error;
    }
    const { overtaker } = this.silences.hearing;
    if (overtaker !== undefined) throw new StartAgain(overtaker);
  }

  /** For a silence that cannot be measured, since nothing tells which run it began in. */
  #waitInFull(cause: string, doubts: readonly Doubt[] = []): never {
    const { hearing } = this.silences;
    const silence = doubts.reduce((longest, { lag }) => Math.max(longest, lag), 0.8 * hearing.horizon);
    hearing.habits.noteSilence(doubts[0]?.sort ?? UNHEARD, silence);
    throw new StartAgain(cause);
  }
}
