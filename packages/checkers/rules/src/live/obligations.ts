import type { Message, Trace } from '@rehearsal/core';
import { isTimed, watchesTheEnd, type CompiledRule, type CompiledScenario } from '../compiling/compiled-rule';
import { countArrivals } from '../compiling/count-arrivals';
import type { Candidates } from '../matching/candidates';
import { indexTrace } from '../matching/index-trace';
import { copyPlacement, emptyPlacement, LATER, type Placement } from '../matching/placement';
import { lastReleaseOf } from '../matching/release';
import { canExtend, search } from '../matching/search';
import type { TraceIndex } from '../matching/trace-index';
import { changeTest, settledPrefix } from './settled-prefix';

/** Whether a consequent that can still be met might stop being so. */
function canExpire(consequent: CompiledScenario): boolean {
  return isTimed(consequent) || consequent.edges.some((edge) => edge.bans.length > 0);
}

/** Follows one rule along a live trace. It reads each message once, and keeps only the matches that can still fail. */
export class Obligations {
  readonly #rule: CompiledRule;
  readonly #trace: Trace;
  readonly #canChange: (message: Message) => boolean;
  #index: TraceIndex | undefined;
  #open: Placement[] = [];
  readonly #changed = new Set<number>();
  /** As of the last reading. These and their replies could still be lost, so no match is safe by them. */
  #inFlight: ReadonlySet<Message> = new Set();

  constructor(rule: CompiledRule, trace: Trace) {
    this.#rule = countArrivals(rule, 'expected');
    this.#trace = trace;
    this.#canChange = changeTest(rule);
  }

  /** Whether the mere passing of time can make a violation final. */
  get hasDeadline(): boolean {
    return this.#open.length > 0 && this.#rule.consequents.some(isTimed);
  }

  /** A message can change after it is read, as when its receiver adds what its sender did not know. */
  notice(changed: Message): void {
    if (changed.id <= (this.#index?.length ?? 0)) this.#changed.add(changed.id);
  }

  forget(): void {
    this.#index = undefined;
    this.#open = [];
  }

  /** Reads what is new, and says whether some match can no longer be extended. */
  advance(): boolean {
    if (watchesTheEnd(this.#rule.antecedent)) return false;
    const { length, now } = settledPrefix(this.#trace, this.#canChange);
    if (length < (this.#index?.length ?? 0)) this.forget();
    for (const position of this.#changed) this.#revise(position);
    this.#changed.clear();
    this.#inFlight = new Set(this.#trace.inFlight);
    const read = this.#index?.length;
    const index = (this.#index ??= indexTrace(this.#rule, this.#trace, length));
    index.length = length;

    const stillOpen: Placement[] = [];
    const hasFailed = (match: Placement): boolean => {
      const standing = this.#standingOf(match, index, now);
      if (standing === 'open') stillOpen.push(copyPlacement(match));
      return standing === 'failed';
    };
    if (this.#open.some(hasFailed) || this.#someNewMatch(index, read, hasFailed)) return true;
    this.#open = stillOpen;
    return false;
  }

  /** A message that was lost on its way undoes only what was read from there on. Any other change undoes it all. */
  #revise(position: number): void {
    const index = this.#index;
    if (index === undefined || position > index.length) return;
    const change = index.changeAt(position);
    if (change === 'nothing') return;
    if (change === 'content' || !this.#couldBeLost(index.messageAt(position))) return this.forget();
    index.rewind(position - 1);
    const { points } = this.#rule.antecedent;
    this.#open = this.#open.filter(({ positions }) =>
      points.every(({ id }) => (positions[id] as number) < position),
    );
  }

  #couldBeLost(message: Message): boolean {
    return this.#inFlight.has(message.answers ?? message);
  }

  #standingOf(match: Placement, index: TraceIndex, now: number): 'safe' | 'open' | 'failed' {
    const hopeful = this.#rule.consequents.filter((consequent) =>
      canExtend(consequent, index, match, { laterFrom: now }),
    );
    if (hopeful.length === 0) return 'failed';
    const isSafe = (consequent: CompiledScenario): boolean => {
      const isFirm = (): boolean =>
        consequent.points.every(({ id }) => {
          const position = match.positions[id] as number;
          if (position === LATER) return true;
          const message = index.messageAt(position);
          // What came while it was held up may be unread as yet.
          return !this.#couldBeLost(message) && lastReleaseOf(message) <= now;
        });
      if (!canExpire(consequent)) return search(consequent, index, match, isFirm, { laterFrom: now });
      return !watchesTheEnd(consequent) && search(consequent, index, match, isFirm);
    };
    return hopeful.some(isSafe) ? 'safe' : 'open';
  }

  /** Each new match is found once: under the first of its points that lies past what was `read`. */
  #someNewMatch(index: TraceIndex, read: number | undefined, test: (match: Placement) => boolean): boolean {
    const { antecedent } = this.#rule;
    const match = emptyPlacement();
    if (read === undefined) return search(antecedent, index, match, () => test(match));
    return antecedent.points.some(({ id }) => {
      const restrict = (candidates: Candidates): void => {
        if (candidates.point.id < id) candidates.notAfter(read);
        if (candidates.point.id === id) candidates.notBefore(read + 1);
      };
      return search(antecedent, index, match, () => test(match), { restrict });
    });
  }
}
