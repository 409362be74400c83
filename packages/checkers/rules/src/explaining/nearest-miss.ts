import type { CompiledScenario } from '../compiling/compiled-rule';
import { findBreach, type Breach } from '../matching/find-breach';
import { copyPlacement, LATER, type Placement } from '../matching/placement';
import { search } from '../matching/search';
import type { TraceIndex } from '../matching/trace-index';

/** An explanation is not worth a long search. */
const MOST_STEPS = 200_000;

/** Ever looser forms of a scenario, down to its labels alone. */
function loosenings(scenario: CompiledScenario): CompiledScenario[] {
  const unguarded = { ...scenario, guards: [] };
  const untimed = { ...unguarded, edges: scenario.edges.map((edge) => ({ ...edge, within: undefined })) };
  const unbanned = { ...untimed, edges: untimed.edges.map((edge) => ({ ...edge, bans: [] })) };
  const unordered = { ...unbanned, edges: [], distinct: [] };
  const onlyUnbanned = { ...scenario, edges: scenario.edges.map((edge) => ({ ...edge, bans: [] })) };
  return [onlyUnbanned, unguarded, untimed, unbanned, unordered, { ...unordered, same: [] }];
}

function spanOf({ positions }: Placement): number {
  const real = positions.filter(
    (position): position is number => position !== undefined && position > 0 && position < LATER,
  );
  return Math.max(...real) - Math.min(...real);
}

/** The placement that comes closest to extending a match, and the constraint that it breaks. */
export function nearestMiss(
  scenario: CompiledScenario,
  index: TraceIndex,
  match: Placement,
): { placement: Placement; breach: Breach } | undefined {
  for (const looser of loosenings(scenario)) {
    let best: Placement | undefined;
    let steps = 0;
    const keepTightest = (): boolean => {
      if (best === undefined || spanOf(match) < spanOf(best)) best = copyPlacement(match);
      return false;
    };
    search(looser, index, match, keepTightest, { isSpent: () => ++steps > MOST_STEPS });
    const breach = best && findBreach(scenario, index, best);
    if (best && breach) return { placement: best, breach };
  }
  return undefined;
}
