import type { State } from './automaton';
import type { ContentModel, Counts, Slot, Term } from './content-model';

type Range = readonly [least: number, most: number];

const NEVER: Range = [Infinity, -1];
const SPARE_SEARCH_STEPS = 50_000;

/** How many rounds of a term, taken together, can hold exactly the given occurrences of its slots. */
function roundsOf(term: Term, counts: Counts): Range {
  if (term.slot) return [counts[term.slot.index] ?? 0, counts[term.slot.index] ?? 0];
  const ranges = term.members.map((member) => usesOf(member, counts));
  if (ranges.includes(NEVER)) return NEVER;
  return term.kind === 'choice'
    ? ranges.reduce(([a, b], [c, d]) => [a + c, b + d], [0, 0])
    : ranges.reduce(([a, b], [c, d]) => [Math.max(a, c), Math.min(b, d)], [0, Infinity]);
}

/** The same for uses of the term, each of which is from `min` to `max` rounds. */
function usesOf(term: Term, counts: Counts): Range {
  const [least, most] = roundsOf(term, counts);
  if (least > most) return NEVER;
  const fewest = least === 0 ? 0 : Math.max(1, Math.ceil(least / term.max));
  const greatest = term.min === 0 ? Infinity : Math.floor(most / term.min);
  return fewest > greatest ? NEVER : [fewest, greatest];
}

function layOutRounds(term: Term, rounds: number, counts: Counts): Slot[][] {
  const { slot, members } = term;
  if (slot) return Array.from({ length: rounds }, () => [slot]);
  if (term.kind !== 'choice') {
    const columns = members.map((member) => layOut(member, rounds, counts));
    return Array.from({ length: rounds }, (_, round) => columns.flatMap((column) => column[round] ?? []));
  }
  let spare = rounds - roundsOf(term, counts)[0];
  return members.flatMap((member) => {
    const [least, most] = usesOf(member, counts);
    const extra = Math.min(spare, most - least);
    spare -= extra;
    return layOut(member, least + extra, counts);
  });
}

/** Shares a term's occurrences among `uses` uses: one each to the first ones, and the surplus to the last. */
function layOut(term: Term, uses: number, counts: Counts): Slot[][] {
  const rounds = layOutRounds(term, Math.max(roundsOf(term, counts)[0], uses * term.min), counts);
  let taken = 0;
  return Array.from({ length: uses }, (_, use) => {
    const left = rounds.length - taken;
    const later = uses - use - 1;
    const wanted = later === 0 ? left : Math.max(term.min, 1, left - later * term.max);
    const size = Math.min(wanted, left);
    return rounds.slice(taken, (taken += size)).flat();
  });
}

/** Depth-first search, for a model in which counting cannot tell which place an occurrence belongs to. */
function search({ slots }: ContentModel, start: State, counts: Counts): Slot[] | undefined {
  const left = [...counts];
  const present = slots.filter((slot) => (left[slot.index] ?? 0) > 0);
  const total = counts.reduce((sum, count) => sum + count, 0);
  const deadEnds = new Set<string>();
  const path = [{ state: start, tried: 0 }];
  const order: Slot[] = [];
  const take = (slot: Slot, amount: number): void =>
    void (left[slot.index] = (left[slot.index] ?? 0) - amount);

  for (let steps = SPARE_SEARCH_STEPS + 20 * total; steps > 0;) {
    const here = path.at(-1);
    if (here === undefined) return undefined;
    if (order.length === total && here.state.isFinal) return order;
    const slot = present[here.tried++];
    if (slot === undefined) {
      deadEnds.add(`${here.state.key} ${left.join()}`);
      path.pop();
      const last = order.pop();
      if (last) take(last, -1);
      continue;
    }
    const state = left[slot.index] === 0 ? null : here.state.step(slot);
    if (state === null) continue;
    steps--;
    take(slot, 1);
    if (deadEnds.size > 0 && deadEnds.has(`${state.key} ${left.join()}`)) take(slot, -1);
    else {
      order.push(slot);
      path.push({ state, tried: 0 });
    }
  }
  return undefined;
}

/** An order that the model accepts for these occurrences, if there is one. */
export function arrange(model: ContentModel, start: State, counts: Counts): Slot[] | undefined {
  if (model.hasSharedSlots) return search(model, start, counts);
  const [least, most] = usesOf(model.root, counts);
  return least <= 1 && most >= 1 ? layOut(model.root, 1, counts)[0] : undefined;
}
