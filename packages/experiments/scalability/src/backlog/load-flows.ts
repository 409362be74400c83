import type { Flow } from './work-log';

/** Fewer messages than this may be stragglers, and show no trend. */
export const FEWEST_JOBS = 3;

/** Traffic that is sparser than one message in this many milliseconds cannot be told from a timer's. */
export const LONGEST_GAP = 1000;

/** The load of one step, by `clock`. */
export interface Span {
  readonly start: number;
  /** When its last reply came. */
  readonly end: number;
  /** How many requests it made, if they came at even intervals. */
  readonly evenSends: number | undefined;
}

/** When the flow was last seen to move. */
export function lastMoveOf({ jobs }: Flow): number {
  return jobs.reduce((latest, { start, end = start }) => Math.max(latest, end), -Infinity);
}

function isBackground({ kind, jobs }: Flow, whenIdle: number, { start, end }: Span): boolean {
  const waiting = jobs.filter((job) => job.start <= end && (job.end ?? Infinity) > end);
  if (kind === 'event' && waiting.length >= FEWEST_JOBS) return false;
  const length = Math.max(end, jobs.at(-1)?.start ?? end) - start;
  return ((jobs.length - 1) * LONGEST_GAP) / length <= 2 * whenIdle + 1;
}

/** Paths with ids that we do not recognise each occur once, so those of one route are taken together. */
function pooled(singles: readonly Flow[]): Flow[] {
  const pools = new Map<string, Flow>();
  for (const flow of singles) {
    const route = `${flow.kind} ${flow.from} ${flow.to}`;
    const pool = pools.get(route) ?? { ...flow, jobs: [], consumers: new Set() };
    pools.set(route, pool);
    pool.jobs.push(...flow.jobs);
    for (const consumer of flow.consumers) pool.consumers.add(consumer);
  }
  return [...pools.values()];
}

/**
 * Tells the traffic that the load caused from heartbeats and polling, which go on regardless.
 * @param idle How many messages of each sort passed in the `LONGEST_GAP` before the load.
 */
export function sortFlows(
  flows: ReadonlyMap<string, Flow>,
  idle: ReadonlyMap<string, number>,
  span: Span,
): { caused: Flow[]; hasBackground: boolean } {
  const caused: Flow[] = [];
  const singles: Flow[] = [];
  let hasBackground = false;
  const place = (flow: Flow, whenIdle: number): void => {
    if (isBackground(flow, whenIdle, span)) hasBackground = true;
    else caused.push(flow);
  };
  for (const [sort, whole] of flows) {
    const flow = { ...whole, jobs: whole.jobs.filter(({ start }) => start >= span.start) };
    if (flow.jobs.length > 1) place(flow, idle.get(sort) ?? 0);
    else if (flow.jobs.length === 1) singles.push(flow);
  }
  for (const pool of pooled(singles)) place(pool, 0);
  return { caused, hasBackground };
}
