import { clock } from '@rehearsal/support';
import type { Message } from '../messages/message';
import { roughOperation } from '../messages/rough-operation';
import { onTestAction } from '../testing/test-actions';
import type { Feed } from './feed';
import { isOfOneTest } from './traceparent';

const LEAST_BEATS = 4;
/** A shorter series may be a batch that a test has set off. */
const LEAST_DURATION = 1000;
const LEAST_DRIFT = 40;
const JITTER = 10;
const SLACK = 100;
const MOST_SORTS = 1000;

/** Messages of one sort that have followed each other with no unusual pause. */
interface Series {
  readonly first: number;
  last: number;
  beats: number;
  /** How many of its beats came much sooner or later than their average pace. A timer's seldom do. */
  offBeat: number;
  /** The times from a test's last action to a beat. What a test sets off follows it equally closely each time. */
  lag: readonly [least: number, most: number];
}

/** Undefined for a message that is known to be a test's doing. Nothing is decoded, since every message comes here. */
function sortOf(message: Message): string | undefined {
  const { from, to, kind, url = '', headers } = message.opener;
  // A stream ticks by itself, whoever opened it.
  if (message.stream) return `${message.from} ${message.to} frame ${url} ${String(message.headers.event)}`;
  if (isOfOneTest(headers)) return undefined;
  return `${from} ${kind === 'event' ? kind : to} ${roughOperation(message.opener)}`;
}

function isOver({ first, last, beats }: Series, now: number): boolean {
  return beats > 1 && now - last > (3 * (last - first)) / (beats - 1) + SLACK;
}

/** Learns which traffic goes on by itself, such as a heartbeat or a long poll, for as long as it does. */
export class Background {
  readonly #series = new Map<string | undefined, Series>();
  readonly #longPolls = new Set<string | undefined>();
  readonly #stops: (() => void)[];
  #lastAction = clock.now();
  #latest: Message | undefined;

  constructor({ feed }: { readonly feed: Feed }) {
    this.#stops = [
      onTestAction(() => (this.#lastAction = clock.now())),
      feed.subscribe((changed) => changed && !changed.answers && this.#hear(changed)),
    ];
  }

  has(message: Message): boolean {
    if (message.isProbe) return true;
    const sort = sortOf(message);
    if (this.#longPolls.has(sort)) return true;
    const series = this.#series.get(sort);
    if (series === undefined || isOver(series, clock.now())) return false;
    const { beats, first, last, offBeat, lag } = series;
    const isSteady = beats >= LEAST_BEATS && last - first >= LEAST_DURATION && offBeat <= beats / 4;
    return isSteady && lag[1] - lag[0] > LEAST_DRIFT;
  }

  /** For a message that was waited for in vain. */
  noteEndless(message: Message): void {
    const sort = sortOf(message);
    const isPoll = message.kind === 'request' && message.injected.length === 0 && !message.mocked;
    if (sort !== undefined && isPoll) this.#longPolls.add(sort);
  }

  stop(): void {
    for (const stop of this.#stops) stop();
  }

  #hear(message: Message): void {
    // Each later change of a message is told too.
    if (this.#latest && message.time <= this.#latest.time) return;
    this.#latest = message;
    const sort = sortOf(message);
    if (sort === undefined) return;
    const { time } = message;
    const lag = time - this.#lastAction;
    const series = this.#series.get(sort);
    if (series === undefined || isOver(series, time)) {
      if (this.#series.size >= MOST_SORTS) this.#series.clear();
      return void this.#series.set(sort, { first: time, last: time, beats: 1, offBeat: 0, lag: [lag, lag] });
    }
    const pace = (time - series.first) / series.beats;
    if (Math.abs(time - series.last - pace) > pace / 4 + JITTER) series.offBeat++;
    series.lag = [Math.min(series.lag[0], lag), Math.max(series.lag[1], lag)];
    series.last = time;
    series.beats++;
  }
}
