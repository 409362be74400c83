import type { Message } from '@rehearsal/core';

export const LEAST_BEATS = 3;
/** Anything quicker is a loop that has run away. */
const SHORTEST_PERIOD = 10;
/** How far a timer may be off. */
const DRIFT = 60;
/** Work comes at much the same point of each run. A slow heartbeat comes at points at least this far apart. */
const SCATTER = 200;

interface Beat {
  readonly time: number;
  /** How long after the start of the latest run. */
  readonly lag: number;
}

interface Pulse {
  readonly period: number;
  readonly since: number;
  beats: number;
  last: number;
}

const marked = new WeakSet<Message>();

/** Whether this message of a run's trace came by the clock, so that it says nothing about the run. */
export function isHeartbeat(message: Message): boolean {
  return message.isProbe || marked.has(message);
}

export function markHeartbeat(message: Message): void {
  marked.add(message);
}

function intervalsOf(times: readonly number[]): number[] {
  return times.slice(1).map((time, place) => time - (times[place] ?? time));
}

function spreadOf(values: readonly number[]): number {
  return Math.max(...values) - Math.min(...values);
}

/** The sorts of message that keep coming whatever is run. To wait for their end would be to wait for ever. */
export class Heartbeats {
  readonly #pulses = new Map<string, Pulse>();
  readonly #firstBeats = new Map<string, Beat[]>();
  readonly #disproved = new Set<string>();
  #wait: { readonly start: number; readonly times: Map<string, number[]> } | undefined;

  /** @param horizon The longest silence that is listened for. */
  constructor(private readonly horizon: number) {}

  get size(): number {
    return this.#pulses.size;
  }

  has(sort: string): boolean {
    return this.#pulses.has(sort);
  }

  /** From `start` on, the test only waits. Without one, no more quick heartbeats are looked for. */
  noteWait(start?: number): void {
    if (start !== this.#wait?.start)
      this.#wait = start === undefined ? undefined : { start, times: new Map() };
  }

  /** Takes every request and event. `mayBeWork` is asked before a sort is taken for a heartbeat. */
  note(sort: string, beat: Beat, mayBeWork: () => boolean): void {
    const pulse = this.#pulses.get(sort);
    if (pulse) return void Object.assign(pulse, { beats: pulse.beats + 1, last: beat.time });
    const times = this.#steadyWithinWait(sort, beat.time) ?? this.#steadyAcrossRuns(sort, beat) ?? [];
    const period = (beat.time - (times[0] ?? 0)) / (times.length - 1);
    if (times.length < LEAST_BEATS || period < SHORTEST_PERIOD || this.#disproved.has(sort) || mayBeWork())
      return;
    this.#pulses.set(sort, { period, since: beat.time, beats: 0, last: beat.time });
  }

  /** Gives up those that have stopped, or that come oftener as runs go on: they were work. Returns their periods. */
  disprove(now: number): Map<string, number> {
    const mistaken = [...this.#pulses].filter(
      ([, { period, since, beats, last }]) =>
        now - last > 2 * period + this.horizon / 2 || beats > (1.5 * (now - since)) / period + LEAST_BEATS,
    );
    for (const [sort] of mistaken) {
      this.#pulses.delete(sort);
      this.#disproved.add(sort);
    }
    return new Map(mistaken.map(([sort, { period }]) => [sort, period]));
  }

  /** One that is still coming after twice the horizon. Retries that back off are no heartbeat. */
  #steadyWithinWait(sort: string, time: number): number[] | undefined {
    if (this.#wait === undefined) return undefined;
    const times = this.#wait.times.get(sort) ?? [];
    this.#wait.times.set(sort, times);
    times.push(time);
    if (time - this.#wait.start < 2 * this.horizon) return undefined;
    const earlier = intervalsOf(times);
    const latest = earlier.pop() ?? 0;
    return latest <= 1.5 * earlier.reduce((a, b) => Math.max(a, b), 0) + DRIFT ? times : undefined;
  }

  /** One that is slower than the horizon shows only in that it keeps time, whatever the runs do. */
  #steadyAcrossRuns(sort: string, beat: Beat): number[] | undefined {
    const beats = [...(this.#firstBeats.get(sort) ?? []), beat];
    if (beats.length > 2 * LEAST_BEATS) return undefined;
    this.#firstBeats.set(sort, beats);
    const times = beats.map(({ time }) => time);
    const intervals = intervalsOf(times);
    const isRegular = spreadOf(intervals) <= DRIFT && Math.min(...intervals) > this.horizon;
    return isRegular && spreadOf(beats.map(({ lag }) => lag)) > SCATTER ? times : undefined;
  }
}
