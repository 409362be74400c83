import type { Heartbeats } from './heartbeats';
import type { Utterance } from './listener';

/** How long a sender may pause before a sort of message that it was never seen to pause before. */
export const BREATH = 15;
const JITTER = 30;
const WIDEST_MARGIN = 300;

/** In place of a sort, for a silence that ends in no message. */
export const UNHEARD = '';

/** What was going on when a message came: the test's own steps, a run, the wait that ends one, or nothing. */
export type Phase = 'aside' | 'running' | 'settling' | 'over';

export function withMargin(silence: number): number {
  return Math.ceil(silence + Math.min(silence / 2, WIDEST_MARGIN) + JITTER);
}

/** What a system was seen to do at times when no earlier run could still be at work. */
export class Habits {
  readonly #silences = new Map<string, number>();
  /** For each way, its sorts that followed a silence, and have not come again. */
  readonly #oneOffs = new Map<string, Set<string>>();
  /** Senders that the test sets off by a way that the trace does not show. */
  readonly #driven = new Set<string | undefined>();

  constructor(
    private readonly heartbeats: Heartbeats,
    private readonly horizon: number,
  ) {}

  get longestSilence(): number {
    return this.#ofWork().reduce((longest, [, silence]) => Math.max(longest, silence), 0);
  }

  /** Without those that were only assumed. */
  get longestHeard(): number {
    return this.#ofWork().reduce(
      (longest, [sort, silence]) => (sort === UNHEARD ? longest : Math.max(longest, silence)),
      0,
    );
  }

  /** The sorts that come after more than a breath. */
  get pausedSorts(): string[] {
    return this.#ofWork().flatMap(([sort, silence]) => (silence > BREATH ? [sort] : []));
  }

  /** A wait that outlasts every silence. */
  get wait(): number {
    const { longestSilence } = this;
    return longestSilence === 0 ? 0 : withMargin(longestSilence);
  }

  followsSilence(sort: string): boolean {
    return (this.#silences.get(sort) ?? 0) > JITTER;
  }

  noteSilence(sort: string, silence: number): void {
    this.#silences.set(sort, Math.max(silence, this.#silences.get(sort) ?? 0));
  }

  noteRecurrence({ sort, way }: Utterance): void {
    this.#oneOffs.get(way)?.delete(sort);
  }

  learn({ message, sort, way, silence, past }: Utterance, phase: Phase): void {
    if (silence === undefined || phase === 'over') return;
    if (phase === 'settling' && !this.#silences.has(sort))
      this.#oneOffs.set(way, (this.#oneOffs.get(way) ?? new Set<string>()).add(sort));
    if (phase === 'settling') this.noteSilence(sort, silence);
    else if (past === 'none') this.#driven.add(message.from);
    // A scenario that waits for a message does not wait for its duplicate. A longer pause is the scenario's own.
    else if (phase === 'running' && past === 'received' && silence <= this.horizon)
      this.noteSilence(sort, silence);
  }

  /** Whether a busy machine could account for it: it came in its usual place, only not as soon. */
  isSluggish({ sort, past }: Utterance, phase: Phase): boolean {
    return phase === 'settling' && past !== 'none' && this.#silences.has(sort);
  }

  /** Whether what is going on can account for the message, so that it need not be an earlier run's. */
  explains({ message, sort, way, silence, past, isLate }: Utterance, phase: Phase): boolean {
    if (this.heartbeats.has(sort)) return true;
    if (isLate || silence === undefined) return !isLate;
    if (phase === 'aside' || phase === 'running') return past !== 'none' || this.#driven.has(message.from);
    if (phase === 'over') return past !== 'none' && silence <= JITTER;
    const known = this.#silences.get(sort) ?? this.#silenceOfOneOffs(way);
    return silence <= (known === undefined ? BREATH : withMargin(known));
  }

  #ofWork(): [string, number][] {
    return [...this.#silences].filter(([sort]) => !this.heartbeats.has(sort));
  }

  /** Where ids look like words, each run has sorts of its own, and those of earlier runs must stand for them. */
  #silenceOfOneOffs(way: string): number | undefined {
    const silences = [...(this.#oneOffs.get(way) ?? [])].map((sort) => this.#silences.get(sort) ?? 0);
    return silences.length < 2 ? undefined : silences.reduce((one, other) => Math.max(one, other));
  }
}
