import type { CompiledScenario, Edge, Point } from '../compiling/compiled-rule';
import { countBefore, type Occurrence } from './occurrences';
import { LATER, type Placement } from './placement';
import type { TraceIndex } from './trace-index';

/** Rounding in a sum of times must not shut out a message that is exactly on the bound. */
const TIME_SLACK = 1;

/** The occurrences that are left for a point: those of `list` from `start`, and before `stop`. */
export class Candidates {
  start = 0;
  stop: number;

  constructor(
    readonly point: Point,
    readonly list: readonly Occurrence[],
  ) {
    this.stop = list.length;
  }

  get count(): number {
    return this.stop - this.start;
  }

  get first(): number {
    return this.list[this.start]?.position ?? LATER;
  }

  get last(): number {
    return this.list[this.stop - 1]?.position ?? 0;
  }

  notBefore(position: number | undefined): void {
    if (position !== undefined && position > this.first) this.start = countBefore(this.list, position);
  }

  notAfter(position: number | undefined): void {
    if (position !== undefined && position < this.last) this.stop = countBefore(this.list, position + 1);
  }
}

function narrowByEdge(
  candidates: Candidates,
  edge: Edge,
  index: TraceIndex,
  { positions, values }: Placement,
): void {
  const { bans, within } = edge;
  const from = positions[edge.from];
  const to = positions[edge.to];
  if (edge.to === candidates.point.id && from !== undefined) {
    candidates.notBefore(from + 1);
    for (const ban of bans) candidates.notAfter(index.forbidden(ban, values, from, candidates.last, 'first'));
    if (within === undefined || from === LATER) return;
    candidates.notAfter(index.lastUntil(index.messageAt(from).time + within + TIME_SLACK));
  } else if (edge.from === candidates.point.id && to !== undefined) {
    candidates.notAfter(to - 1);
    for (const ban of bans) candidates.notBefore(index.forbidden(ban, values, candidates.first, to, 'last'));
    if (within === undefined || to === LATER) return;
    candidates.notBefore(index.firstFrom(index.messageAt(to).time - within - TIME_SLACK));
  }
}

/** What the points that are already placed leave for this one. */
export function candidatesFor(
  point: Point,
  scenario: CompiledScenario,
  index: TraceIndex,
  placement: Placement,
): Candidates {
  const candidates = new Candidates(point, index.occurrences(point.label, placement.values));
  for (const edge of scenario.edges) narrowByEdge(candidates, edge, index, placement);
  for (const [one, other] of scenario.same) {
    if (one !== point.id && other !== point.id) continue;
    const position = placement.positions[one === point.id ? other : one];
    candidates.notBefore(position);
    candidates.notAfter(position);
  }
  return candidates;
}

/** Drops what leaves no room for the other unplaced points, so that a chain needs no backtracking. */
export function narrowEachOther(all: readonly Candidates[], { edges }: CompiledScenario): void {
  const of = (id: number): Candidates | undefined => all.find(({ point }) => point.id === id);
  for (const { from, to } of edges) of(to)?.notBefore((of(from)?.first ?? 0) + 1);
  for (const { from, to } of edges.toReversed()) of(from)?.notAfter((of(to)?.last ?? LATER) - 1);
}
