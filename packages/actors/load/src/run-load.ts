import { Redactor } from '@rehearsal/core';
import { messageOf, ProcessError, startWorker, UsageError } from '@rehearsal/support';
import { watchGauges } from './gauges';
import type { LoadJob, WorkerReport } from './generator/load-job';
import { LoadResult, type LoadEntry } from './load-result';
import { announceLoad } from './load-witness';

function stopped(why: string): ProcessError {
  return new ProcessError(`The load stopped: ${new Redactor().text(why)}`);
}

/** Runs a job on a thread of its own, so that the test's event loop neither delays a send nor is delayed by one. */
export async function runLoad(
  job: LoadJob,
  signal: AbortSignal | undefined,
  entry?: LoadEntry,
): Promise<LoadResult> {
  await announceLoad(entry?.trace);
  signal?.throwIfAborted();
  const worker = startWorker('load-worker', { workerData: job, env: { ...process.env } });
  // k6 is a process, which the worker must end first.
  const stop = (): void => void (job.work.kind === 'k6' ? worker.postMessage('stop') : worker.terminate());
  signal?.addEventListener('abort', stop);
  let readGauges = watchGauges();
  try {
    return await new Promise((resolve, reject) => {
      worker.on('error', (error) => reject(stopped(messageOf(error))));
      worker.on('exit', (code) => reject(stopped(`its thread exited with code ${code}.`)));
      worker.on('message', (report: WorkerReport) => {
        if (report.kind === 'warmed up') {
          readGauges = watchGauges();
        } else if (report.kind === 'failed') {
          reject(report.isBadUsage ? new UsageError(report.message) : stopped(report.message));
        } else if (report.totals.succeeded + report.totals.failed + report.totals.dropped === 0) {
          reject(
            new UsageError(
              'The load is empty: no send was due after its warm-up. Raise its rate or its duration.',
            ),
          );
        } else {
          const utilisation = [{ part: 'generator', busy: report.busy } as const, ...readGauges()];
          resolve(new LoadResult(job.plan, report.totals, utilisation, entry));
        }
      });
    });
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  } finally {
    signal?.removeEventListener('abort', stop);
    await worker.terminate();
  }
}
