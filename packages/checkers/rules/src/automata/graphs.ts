/** For each state, the state that each of its moves leads to. */
export type Moves = readonly (readonly number[])[];

/** Numbers the different keys from 0, in the order in which they first appear. */
export function numberKeys(keys: readonly string[]): number[] {
  const numbers = new Map<string, number>();
  return keys.map((key) => numbers.get(key) ?? numbers.set(key, numbers.size).size - 1);
}

/** The first place at which each number of `numberKeys` appears. */
export function firstOfEach(numbers: readonly number[]): number[] {
  const firsts: number[] = [];
  numbers.forEach((number, place) => (firsts[number] ??= place));
  return firsts;
}

/** Merges the states that look the same now and after any moves. State 0 stays 0. */
export function mergeStates(looks: readonly string[], moves: Moves): { kept: number[]; moves: number[][] } {
  let blocks = numberKeys(looks);
  const rowOf = (state: number): number[] => (moves[state] ?? []).map((target) => blocks[target] as number);
  for (;;) {
    const finer = numberKeys(blocks.map((block, state) => `${block}:${rowOf(state).join()}`));
    if (finer.every((block, state) => block === blocks[state])) break;
    blocks = finer;
  }
  const kept = firstOfEach(blocks);
  return { kept, moves: kept.map(rowOf) };
}

/** The fewest moves from each state to a goal: `Infinity` where there is no way. */
export function distancesTo(isGoal: readonly boolean[], moves: Moves): number[] {
  const sources = isGoal.map((): number[] => []);
  moves.forEach((row, state) => row.forEach((target) => sources[target]?.push(state)));
  const distances = isGoal.map((goal) => (goal ? 0 : Infinity));
  const queue = [...distances.keys()].filter((state) => isGoal[state]);
  for (const state of queue) {
    for (const source of sources[state] ?? []) {
      if (distances[source] !== Infinity) continue;
      distances[source] = (distances[state] as number) + 1;
      queue.push(source);
    }
  }
  return distances;
}
