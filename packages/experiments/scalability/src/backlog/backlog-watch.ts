import type { Trace } from '@rehearsal/core';
import type { LoadResult } from '@rehearsal/load';
import { clock } from '@rehearsal/support';
import type { Backlog } from '../result-data';
import { findBacklog, SLACK } from './find-backlog';
import { lastMoveOf, LONGEST_GAP, sortFlows, type Span } from './load-flows';
import { rejectionsIn, type Failures } from './rejections';
import { WorkLog, type Flow } from './work-log';

const POLL = 100;
/** A step's work gets as long again as its load took, and at least this many milliseconds. */
const LEAST_PATIENCE = 5000;

/** A flow has ended when it has been still for several of its usual gaps. */
function isActive(flow: Flow, { start }: Span): boolean {
  const last = lastMoveOf(flow);
  const gap = (last - start) / flow.jobs.length;
  return (
    flow.jobs.some(({ end }) => end === undefined) ||
    clock.now() - last < Math.min(SLACK + 4 * gap, 2 * LONGEST_GAP)
  );
}

/** Follows the work that each step's load leaves behind it: events, and calls that are made after the reply. */
export class BacklogWatch {
  #watched: { readonly trace: Trace; readonly log: WorkLog } | undefined;
  #idle: ReadonlyMap<string, number> = new Map();
  /** Timers multiply with the nodes, so a system that has any is listened to anew before each step. */
  #mayHaveTimers = true;

  /** Call it before the load. Later calls in one step do nothing, unless the trace is another. */
  async begin(trace: Trace | undefined): Promise<void> {
    if (trace === undefined || trace.closed || trace === this.#watched?.trace) return;
    this.stop();
    const log = new WorkLog(trace);
    this.#watched = { trace, log };
    if (!this.#mayHaveTimers) return;
    await clock.sleep(LONGEST_GAP);
    this.#idle = new Map([...log.flows].map(([sort, { jobs }]) => [sort, jobs.length]));
    log.flows.clear();
  }

  /** Waits for the step's work to end, though not past `deadline`. Without a load, the step itself was the load. */
  async finish(
    load: LoadResult | undefined,
    window: readonly [number, number],
    deadline: number,
  ): Promise<{ backlog: Backlog | undefined; rejections: Failures } | undefined> {
    if (this.#watched === undefined) return undefined;
    const { log } = this.#watched;
    const { flows } = log;
    const first = [...flows.values()][0]?.jobs[0]?.start ?? window[0];
    const span = load?.span ?? { start: first, end: window[1], evenSends: undefined };
    const limit = Math.min(deadline, span.end + Math.max(LEAST_PATIENCE, span.end - span.start));
    for (;;) {
      log.noteDebtors();
      const { caused, hasBackground } = sortFlows(flows, this.#idle, span);
      const isOver = !caused.some((flow) => isActive(flow, span));
      if (isOver || clock.now() >= limit) {
        // What is still going on must not pass for a timer's at the next step.
        this.#mayHaveTimers = hasBackground && isOver;
        return { backlog: findBacklog(caused, span), rejections: rejectionsIn(caused) };
      }
      await clock.sleep(POLL);
    }
  }

  stop(): void {
    this.#watched?.log.stop();
    this.#watched = undefined;
  }
}
