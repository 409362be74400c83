import { ONCE } from '../schema/components';
import { groupTerm, isOptional, type ContentModel, type Slot, type Term } from './content-model';

/** A large `maxOccurs` or `all` has very many states; past this many they are worked out each time. */
const MOST_KEPT_STATES = 3000;

/** What is left to match: more of `term`, which has had `rounds` rounds, and then `next`. */
interface Rest {
  readonly term: Term;
  readonly rounds: number;
  readonly next: Rest | undefined;
}

function isSatisfied({ term, rounds }: Rest): boolean {
  return rounds >= term.min || term.emptiable;
}

function enter(term: Term, slot: Slot, after: Rest, found: Rest[]): void {
  if (term.kind === 'leaf') return void found.push(after);
  if (term.kind === 'sequence') {
    const rest = term.members.reduceRight<Rest>((next, member) => ({ term: member, rounds: 0, next }), after);
    return advance(rest, slot, found, after);
  }
  for (const member of term.members) {
    if (!member.first.has(slot)) continue;
    const others = term.kind === 'all' ? term.members.filter((other) => other !== member) : [];
    const remainder = groupTerm(`all ${others.map(({ id }) => id).join()}`, 'all', others, ONCE);
    const next = others.length === 0 ? after : { term: remainder, rounds: 0, next: after };
    advance({ term: member, rounds: 0, next }, slot, found, next);
  }
}

/** Adds every way of matching `slot` between `start` and `end`. */
function advance(start: Rest, slot: Slot, found: Rest[], end?: Rest): void {
  for (let rest: Rest | undefined = start; rest !== undefined && rest !== end; rest = rest.next) {
    const { term, rounds, next } = rest;
    if (rounds < term.max && term.first.has(slot)) {
      // With no upper bound, rounds past the minimum are all alike.
      const counted = term.max === Infinity ? Math.min(rounds + 1, Math.max(term.min, 1)) : rounds + 1;
      enter(term, slot, { term, rounds: counted, next }, found);
    }
    if (!isSatisfied(rest)) return;
  }
}

/** Whether `wide` matches all that `narrow` does. Dropping `narrow` keeps nested counters from multiplying. */
function covers(wide: Rest | undefined, narrow: Rest | undefined): boolean {
  for (; wide !== narrow; wide = wide.next, narrow = narrow.next) {
    if (wide === undefined || narrow === undefined || wide.term.id !== narrow.term.id) return false;
    if (wide.rounds !== narrow.rounds && !(wide.rounds < narrow.rounds && isSatisfied(wide))) return false;
  }
  return true;
}

function keyOf(start: Rest): string {
  let key = '';
  for (let rest: Rest | undefined = start; rest !== undefined; rest = rest.next) {
    // The terms that are not yet begun follow from those that are, except for what is left of an `all`.
    if (rest.rounds > 0 || rest.term.kind === 'all') key += `${rest.term.id}:${rest.rounds};`;
  }
  return key;
}

function isComplete(start: Rest): boolean {
  for (let rest: Rest | undefined = start; rest !== undefined; rest = rest.next) {
    if (rest.rounds < rest.term.min && !isOptional(rest.term)) return false;
  }
  return true;
}

/** A point in a content model. States are made as messages reach them, so a step is usually one look-up. */
export class State {
  /** Whether the content may end here. */
  readonly isFinal: boolean;
  readonly #ways: readonly Rest[];
  readonly #kept: Map<string, State>;
  readonly #steps: (State | null | undefined)[] = [];

  private constructor(
    readonly key: string,
    ways: readonly Rest[],
    kept: Map<string, State>,
  ) {
    this.#ways = ways;
    this.#kept = kept;
    this.isFinal = ways.some(isComplete);
  }

  static start({ root }: ContentModel): State {
    return new State('', [{ term: root, rounds: 0, next: undefined }], new Map());
  }

  /** The state after one element; null if it may not come here. */
  step(slot: Slot): State | null {
    const known = this.#steps[slot.index];
    return known === undefined ? this.#workOut(slot) : known;
  }

  #workOut(slot: Slot): State | null {
    const found: Rest[] = [];
    for (const way of this.#ways) advance(way, slot, found);
    let ways: Rest[] = [];
    for (const way of found) {
      if (!ways.some((other) => covers(other, way)))
        ways = [...ways.filter((other) => !covers(way, other)), way];
    }
    if (ways.length === 0) return (this.#steps[slot.index] = null);
    const key = ways.map(keyOf).sort().join('|');
    const state = this.#kept.get(key) ?? new State(key, ways, this.#kept);
    if (this.#kept.size < MOST_KEPT_STATES) this.#kept.set(key, state);
    if (this.#kept.has(key)) this.#steps[slot.index] = state;
    return state;
  }
}
