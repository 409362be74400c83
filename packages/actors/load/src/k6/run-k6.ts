import { spawn } from 'node:child_process';
import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { clock, codeOf, indent, makeTemporaryFolder, ProcessError, UsageError } from '@rehearsal/support';
import type { K6Work } from '../generator/load-job';
import { sendTimes } from '../generator/schedule';
import { Tally, type Send, type Totals } from '../generator/tally';
import type { LoadPlan } from '../load-options';

const LINES_SHOWN = 10;
/** An empty address switches k6's control server off. */
const RUN = [
  'run',
  '--quiet',
  '--no-color',
  '--no-usage-report',
  '--address=',
  '--log-format=raw',
  '--log-output=stdout',
];

/** What the script prints for each send. One that was dropped has no end. */
interface SendLine extends Send {
  readonly start: number;
  readonly ended?: number;
  readonly error?: string | null;
}

/** Runs k6, and counts what it reports with the built-in engine's tally. */
export async function runK6(
  work: K6Work,
  plan: LoadPlan,
  onStart: () => void,
  signal: AbortSignal,
): Promise<Totals> {
  const tally = new Tally(plan);
  const otherLines: string[] = [];
  let start: number | undefined;
  let reported = 0;

  function read(line: string): void {
    if (!line.startsWith('{"start":')) {
      if (line !== '' && otherLines.push(line) > LINES_SHOWN) otherLines.shift();
      return;
    }
    const send = JSON.parse(line) as SendLine;
    if (reported++ === 0) onStart();
    start ??= send.start;
    if (send.ended === undefined) tally.drop(send);
    else tally.finish(send, send.ended, send.error ?? undefined);
  }

  const folder = makeTemporaryFolder('k6');
  try {
    const ending = await execute(work, folder, read, signal);
    const planned = Float64Array.from(sendTimes(plan)).length;
    if (ending === 0 && reported === planned) return tally.totals(start ?? 0, clock.now());
    const output = indent(otherLines.join('\n'));
    throw new ProcessError(
      `k6 ended (${ending}) after ${reported} of ${planned} sends. The end of its output:\n${output}`,
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Resolves to k6's exit code or signal. */
async function execute(
  { command, script, env }: K6Work,
  folder: string,
  read: (line: string) => void,
  signal: AbortSignal,
): Promise<number | string | null> {
  const [scriptFile, caFile] = [path.join(folder, 'load.js'), path.join(folder, 'ca.pem')];
  await writeFile(scriptFile, script);
  if (env.TLS_CA) await writeFile(caFile, env.TLS_CA);
  const k6 = spawn(command, [...RUN, scriptFile], {
    env: {
      ...process.env,
      ...env,
      ...(env.TLS_CA && { SSL_CERT_FILE: caFile }),
      // The load goes straight to its service, as the built-in engine's does.
      NO_PROXY: '*',
      ORIGIN: undefined,
      REPORT_EACH_SEND: '1',
    },
    stdio: ['ignore', 'pipe', 'pipe'],
    signal,
    killSignal: 'SIGKILL',
  });
  for (const input of [k6.stdout, k6.stderr]) createInterface({ input }).on('line', read);
  return new Promise((resolve, reject) => {
    k6.on('close', (code, killedBy) => resolve(code ?? killedBy));
    k6.on('error', (error) => {
      const missing = `The k6 engine needs the program "${command}", which was not found. Install k6, or give its path as k6.command.`;
      if (!signal.aborted) reject(codeOf(error) === 'ENOENT' ? new UsageError(missing) : error);
    });
  });
}
