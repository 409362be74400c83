import type { CompiledScenario } from '../compiling/compiled-rule';
import { candidatesFor, narrowEachOther, type Candidates } from './candidates';
import { findBreach } from './find-breach';
import type { Occurrence } from './occurrences';
import { LATER, type Placement } from './placement';
import type { TraceIndex } from './trace-index';

export interface SearchOptions {
  /** Lets points stand on messages that are still to come, none of them earlier than this time. */
  readonly laterFrom?: number;
  /** Narrows the candidates further. */
  readonly restrict?: (candidates: Candidates) => void;
  /** Gives up, without a match, once this says so. */
  readonly isSpent?: () => boolean;
}

/**
 * Extends `placement` to each match of the scenario in turn, until `accept` takes one, and says whether it did.
 * The point with the fewest candidates goes first. The placement is left as it was found.
 */
export function search(
  scenario: CompiledScenario,
  index: TraceIndex,
  placement: Placement,
  accept: () => boolean,
  { laterFrom, restrict, isSpent }: SearchOptions = {},
): boolean {
  const { positions, values } = placement;

  function tryAt(id: number, { position, binding }: Occurrence): boolean {
    const fresh = binding.filter(({ variable }) => !values.has(variable));
    positions[id] = position;
    for (const bound of fresh) values.set(bound.variable, bound);
    const isAccepted = extend();
    for (const { variable } of fresh) values.delete(variable);
    positions[id] = undefined;
    return isAccepted;
  }

  function extend(): boolean {
    if (isSpent?.() || findBreach(scenario, index, placement, laterFrom)) return false;
    const open: Candidates[] = [];
    for (const point of scenario.points) {
      if (positions[point.id] === undefined) open.push(candidatesFor(point, scenario, index, placement));
    }
    if (open.length === 0) return accept();
    if (restrict) open.forEach(restrict);
    if (open.length > 1 && laterFrom === undefined) narrowEachOther(open, scenario);

    const { point, list, start, stop } = open.reduce((best, other) =>
      other.count < best.count ? other : best,
    );
    if (laterFrom !== undefined && tryAt(point.id, { position: LATER, binding: [] })) return true;
    for (let next = start; next < stop; next++) {
      if (tryAt(point.id, list[next] as Occurrence)) return true;
    }
    return false;
  }

  return extend();
}

export function canExtend(
  scenario: CompiledScenario,
  index: TraceIndex,
  placement: Placement,
  options?: SearchOptions,
): boolean {
  return search(scenario, index, placement, () => true, options);
}
