import type { StateBound } from '../automata/state-bound';

function* choose<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  if (size === 0) yield [];
  for (let first = 0; size > 0 && first + size <= items.length; first++) {
    for (const rest of choose(items.slice(first + 1), size - 1)) yield [items[first] as Item, ...rest];
  }
}

/** A subset with as few members as any that clashes. `all` must clash, and so must whatever holds a clashing set. */
export function smallestClash<Item>(
  all: readonly Item[],
  clashes: (subset: readonly Item[]) => boolean,
  bound: StateBound,
): Item[] {
  // What every clash needs does not have to be searched for; when there is only one clash, that is all of it.
  const needed = all.filter((item) => !clashes(all.filter((other) => other !== item)));
  const others = all.filter((item) => !needed.includes(item));
  let tried = 0;
  for (let size = 0; size < others.length; size++) {
    for (const extra of choose(others, size)) {
      bound.check(++tried, 'looking for the smallest set of the rules that clash');
      const subset = all.filter((item) => needed.includes(item) || extra.includes(item));
      if (clashes(subset)) return subset;
    }
  }
  return [...all];
}
