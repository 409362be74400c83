import type { CompiledLabel } from '../compiling/compile-label';
import { BEGIN, END, type CompiledScenario } from '../compiling/compiled-rule';

/** A set of points, with one bit for each. Which points are placed is all that a match must remember. */
export type PointSet = number;

/** With begin and end, as many as the bits of an integer. */
export const MOST_POINTS = 29;

export const ONLY_BEGIN: PointSet = 1 << BEGIN;

export type Truth = (label: CompiledLabel) => boolean;

function has(points: PointSet, id: number): boolean {
  return (points & (1 << id)) !== 0;
}

export function isComplete({ names }: CompiledScenario, placed: PointSet): boolean {
  return names.every((_, id) => id === END || has(placed, id));
}

function isAllowed(scenario: CompiledScenario, before: PointSet, here: PointSet, isTrue: Truth): boolean {
  return (
    scenario.same.every(([one, other]) => has(here, one) === has(here, other)) &&
    scenario.distinct.every(([one, other]) => !has(here, one) || !has(here, other)) &&
    scenario.edges.every(({ from, to, bans }) => {
      if (has(here, to)) return has(before, from);
      const isBetween = has(before, from) && !has(before, to);
      return !isBetween || !bans.some(({ label }) => isTrue(label));
    })
  );
}

/**
 * Each set of points that can be placed once one more message is read. `given` are the antecedent's points that
 * stand on this message. `count` hears how many sets are about to be tried.
 */
export function stepsOf(
  scenario: CompiledScenario,
  before: PointSet,
  given: PointSet,
  isTrue: Truth,
  count: (sets: number) => void,
): PointSet[] {
  const ready = scenario.points.filter(
    ({ id, label }) =>
      !has(before, id) &&
      isTrue(label) &&
      scenario.edges.every(({ from, to }) => to !== id || has(before, from)),
  );
  count(2 ** ready.length);
  return ready
    .reduce((sets, { id }) => [...sets, ...sets.map((set) => set | (1 << id))], [given])
    .filter((here) => isAllowed(scenario, before, here, isTrue))
    .map((here) => before | here);
}
