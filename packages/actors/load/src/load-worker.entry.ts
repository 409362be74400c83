import { performance } from 'node:perf_hooks';
import { parentPort, workerData } from 'node:worker_threads';
import { clock, FileError, messageOf, UsageError } from '@rehearsal/support';
import type { LoadJob, WorkerReport } from './generator/load-job';
import { OpenLoop, type Unit } from './generator/open-loop';
import { requestUnit } from './generator/request-unit';
import { runConversations } from './generator/run-conversations';
import type { Totals } from './generator/tally';
import { runK6 } from './k6/run-k6';

const { plan, work } = workerData as LoadJob;
let activityAtWarmUp = performance.eventLoopUtilization();

function report(message: WorkerReport): void {
  parentPort?.postMessage(message);
}

function beginWarmUp(): void {
  clock.after(plan.warmUp, () => {
    activityAtWarmUp = performance.eventLoopUtilization();
    report({ kind: 'warmed up' });
  });
}

function drive(unit: Unit): Promise<Totals> {
  beginWarmUp();
  return new OpenLoop(plan, unit).run();
}

async function run(): Promise<Totals> {
  if (work.kind === 'requests') return drive(await requestUnit(work, plan));
  if (work.kind === 'conversations') return runConversations(work, plan, drive);
  const stop = new AbortController();
  parentPort?.once('message', () => stop.abort());
  return runK6(work, plan, beginWarmUp, stop.signal);
}

run().then(
  (totals) =>
    report({ kind: 'done', totals, busy: performance.eventLoopUtilization(activityAtWarmUp).utilization }),
  (error: unknown) => {
    const isBadUsage = error instanceof UsageError || error instanceof FileError;
    report({ kind: 'failed', message: messageOf(error), isBadUsage });
  },
);
