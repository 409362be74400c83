import type { CompiledGuard } from '../compiling/compile-guard';
import {
  BEGIN,
  type Ban,
  type CompiledScenario,
  type Edge,
  type Pair,
  type Point,
} from '../compiling/compiled-rule';
import { LATER, type Placement } from './placement';
import { AT_ONCE } from './release';
import type { TraceIndex } from './trace-index';

/** A constraint that a placement breaks. */
export type Breach =
  | { readonly kind: 'order'; readonly edge: Edge }
  | { readonly kind: 'held'; readonly edge: Edge; readonly elapsed: number }
  | { readonly kind: 'time'; readonly edge: Edge; readonly elapsed: number }
  | { readonly kind: 'ban'; readonly edge: Edge; readonly ban: Ban; readonly position: number }
  | { readonly kind: 'same' | 'distinct'; readonly pair: Pair }
  | { readonly kind: 'label'; readonly point: Point }
  | { readonly kind: 'guard'; readonly guard: CompiledGuard };

/** The time by which a message must have gone on, to have come before the one at `to`. */
function deadlineFor({ label }: Ban, index: TraceIndex, to: number, { values }: Placement): number {
  if (to === LATER || !label.uses.every((variable) => values.has(variable))) return Infinity;
  // Among messages of one label, the first is the first that was sent.
  return index.holds(label, to, values) ? Infinity : index.messageAt(to).time;
}

/** A message that a fault held up meets an obligation only from the moment at which it went on. */
function delayBreach(
  edge: Edge,
  { points }: CompiledScenario,
  index: TraceIndex,
  { positions, values }: Placement,
): Breach | undefined {
  const [from = LATER, to = LATER] = [positions[edge.from], positions[edge.to]];
  if (from === LATER || to === LATER) return undefined;
  const releaseAt = (id: number, position: number): number => {
    const point = points.find((one) => one.id === id);
    return point ? index.releaseAt(point.label, position, values) : AT_ONCE;
  };
  const overrun = releaseAt(edge.from, from) - index.messageAt(to).time;
  if (overrun > 0) return { kind: 'held', edge, elapsed: overrun };
  const release = releaseAt(edge.to, to);
  if (release === AT_ONCE) return undefined;
  for (const ban of edge.bans.filter(({ label }) => label.counting === 'sent')) {
    const position = index.forbidden(ban, values, to, index.firstFrom(release), 'first');
    if (position !== undefined) return { kind: 'ban', edge, ban, position };
  }
  const elapsed = edge.from === BEGIN ? 0 : release - index.messageAt(from).time;
  return elapsed > (edge.within ?? Infinity) ? { kind: 'time', edge, elapsed } : undefined;
}

function edgeBreach(edge: Edge, index: TraceIndex, placement: Placement, now: number): Breach | undefined {
  const { positions, values } = placement;
  const from = positions[edge.from];
  const to = positions[edge.to];
  if (from === undefined || to === undefined || (from === LATER && to === LATER)) return undefined;
  if (from >= to) return { kind: 'order', edge };
  for (const ban of edge.bans) {
    const position = index.forbidden(ban, values, from, to, 'first', () =>
      deadlineFor(ban, index, to, placement),
    );
    if (position !== undefined) return { kind: 'ban', edge, ban, position };
  }
  if (edge.within === undefined) return undefined;
  const elapsed = (to === LATER ? now : index.messageAt(to).time) - index.messageAt(from).time;
  return elapsed > edge.within ? { kind: 'time', edge, elapsed } : undefined;
}

/**
 * The first constraint that a placement breaks. What depends on a point or a value that is still unknown gets the
 * benefit of the doubt. No later message will have a time before `now`.
 */
export function findBreach(
  scenario: CompiledScenario,
  index: TraceIndex,
  placement: Placement,
  now = -Infinity,
): Breach | undefined {
  const { positions, values } = placement;
  const isKnown = (variable: string): boolean => values.has(variable);
  for (const edge of scenario.edges) {
    const breach = edgeBreach(edge, index, placement, now) ?? delayBreach(edge, scenario, index, placement);
    if (breach) return breach;
  }
  for (const pair of scenario.same) {
    const [one, other] = pair.map((id) => positions[id]);
    if (one !== undefined && other !== undefined && one !== other) return { kind: 'same', pair };
  }
  for (const pair of scenario.distinct) {
    const [one, other] = pair.map((id) => positions[id]);
    if (one !== undefined && one !== LATER && one === other) return { kind: 'distinct', pair };
  }
  for (const point of scenario.points) {
    const position = positions[point.id] ?? LATER;
    if (point.label.isExact || position === LATER || !point.label.uses.every(isKnown)) continue;
    if (!index.holds(point.label, position, values)) return { kind: 'label', point };
  }
  const guard = scenario.guards.find(({ uses, holds }) => uses.every(isKnown) && !holds(values));
  return guard && { kind: 'guard', guard };
}
