import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { tool } from '../peers/cluster/tools';
import { priceReply, priceRequest, STORE } from '../support/store-rig';

// Each generator has core 0 to itself and sends one SOAP request at an even rate, to a bare server on core 1.
// k6 uses its own constant-arrival-rate executor. Either may fall 100 ms behind before it drops a send.
// It needs Linux, for taskset.
const SLACK = 100;
const ROUNDS = 3;
const HIGHEST_RATE = 40_000;

const SERVER = `
  const body = ${JSON.stringify(priceReply())};
  const reply = Buffer.from('HTTP/1.1 200 OK\\r\\ncontent-type: text/xml\\r\\ncontent-length: ' + body.length + '\\r\\n\\r\\n' + body);
  const server = require('net').createServer({ noDelay: true }, (socket) =>
    socket.on('error', () => {}).on('data', (chunk) => chunk.includes('Envelope>', -12) && socket.write(reply)));
  server.listen({ port: 0, host: '127.0.0.1', backlog: 8192 }, () => process.stdout.write(String(server.address().port)));`;

interface Outcome {
  /** Whether every planned request was answered. */
  readonly held: boolean;
  /** After the warm-up. */
  readonly answered: number;
  /** In seconds. */
  readonly cpu: number;
  readonly peakMegabytes?: number;
}

type Generator = (endpoint: string, rate: number, seconds: number) => Promise<Outcome>;

const folder = mkdtempSync(path.join(tmpdir(), 'generator-bench-'));

async function onOneCore(...command: string[]): Promise<{ output: string; cpu: number }> {
  const { stdout } = await promisify(execFile)('bash', [
    '-c',
    'taskset -c 0 "$@" && times',
    'bash',
    ...command,
  ]);
  const lines = stdout.trim().split('\n');
  const times = [...String(lines.at(-1)).matchAll(/(\d+)m([\d.]+)s/g)];
  return {
    output: lines[0] ?? '',
    cpu: times.reduce((sum, [, m, s]) => sum + 60 * Number(m) + Number(s), 0),
  };
}

const rehearsal: Generator = async (endpoint, rate, seconds) => {
  const options = { warmUp: 1000, duration: (seconds - 1) * 1000, dropAfter: SLACK };
  const program = `
    new (require('choreo-rehearsal').WSClient)(${JSON.stringify(STORE)}, { endpoint: '${endpoint}' })
      .multipleRequest('getPrice', 'milk', ${rate}, ${JSON.stringify(options)})
      .then(({ errorRate, succeeded }) => console.log(JSON.stringify({ held: errorRate === 0, answered: succeeded, peakMegabytes: process.resourceUsage().maxRSS / 1024 })));`;
  const { output, cpu } = await onOneCore(process.execPath, '--eval', program);
  return { ...(JSON.parse(output) as Outcome), cpu };
};

const k6: Generator = async (endpoint, rate, seconds) => {
  const [script, summary] = [path.join(folder, 'load.js'), path.join(folder, 'summary.json')];
  const preAllocatedVUs = Math.ceil((rate * SLACK) / 1000);
  const load = { executor: 'constant-arrival-rate', rate, duration: `${seconds}s`, preAllocatedVUs };
  writeFileSync(
    script,
    `import http from 'k6/http';
     import execution from 'k6/execution';
     import { Counter } from 'k6/metrics';
     export const options = { scenarios: { load: ${JSON.stringify(load)} } };
     const answered = new Counter('answered');
     export default function () {
       const { status } = http.post('${endpoint}', ${JSON.stringify(priceRequest())}, { headers: { 'content-type': 'text/xml' } });
       if (status === 200 && Date.now() - execution.scenario.startTime >= 1000) answered.add(1);
     }
     export const handleSummary = ({ metrics }) => ({ ${JSON.stringify(summary)}: String(metrics.answered?.values.count ?? 0) });`,
  );
  const { cpu } = await onOneCore(tool('k6'), 'run', '--quiet', '--no-usage-report', '--address=', script);
  // As for ours, the first second is a warm-up. k6 does not make the sends that it is behind by at the end.
  const answered = Number(readFileSync(summary, 'utf8'));
  return { held: answered >= rate * (seconds - 1 - SLACK / 1000), answered, cpu };
};

/** Climbs by a quarter at a time. A rate is given up after three tries, since other work on the machine causes drops. */
async function highestRate(generator: Generator, endpoint: string): Promise<number> {
  let best = 0;
  for (let rate = 1000, misses = 0; rate <= HIGHEST_RATE && misses < ROUNDS;) {
    if ((await generator(endpoint, rate, 4)).held) [best, rate, misses] = [rate, Math.round(rate * 1.25), 0];
    else misses++;
  }
  return best;
}

/** In µs. A short run is taken from a long one, which leaves the start-up and the compiler out. */
async function cpuPerRequest(generator: Generator, endpoint: string, rate: number): Promise<number> {
  const [short, long] = [await generator(endpoint, rate, 6), await generator(endpoint, rate, 16)];
  return ((long.cpu - short.cpu) * 1e6) / (long.answered - short.answered);
}

async function compare(endpoint: string): Promise<boolean> {
  const [ours, theirs] = [await highestRate(rehearsal, endpoint), await highestRate(k6, endpoint)];
  console.log(
    `Highest drop-free rate: Rehearsal ${ours}/s, k6 ${theirs}/s, ratio ${(ours / theirs).toFixed(2)}`,
  );

  const rate = Math.max(2000, theirs);
  const ratios = [];
  for (let round = 0; round < ROUNDS; round++) {
    const [own, other] = [
      await cpuPerRequest(rehearsal, endpoint, rate),
      await cpuPerRequest(k6, endpoint, rate),
    ];
    ratios.push(own / other);
    console.log(
      `CPU a request at ${rate}/s: Rehearsal ${own.toFixed(0)} µs, k6 ${other.toFixed(0)} µs, ratio ${(own / other).toFixed(2)}`,
    );
  }

  // Past 500,000 requests the latencies are sampled, so twice as many must take no more memory.
  const peaks = [];
  const fast = Math.max(5000, ours);
  for (const requests of [600_000, 1_200_000]) {
    const { peakMegabytes = NaN } = await rehearsal(endpoint, fast, Math.ceil(requests / fast));
    peaks.push(peakMegabytes);
    console.log(`Peak memory over ${requests} sends: ${peakMegabytes.toFixed(0)} MB`);
  }
  const medianRatio = ratios.sort((one, other) => one - other)[Math.floor(ROUNDS / 2)] ?? NaN;
  return ours > 0 && ours >= 1.5 * theirs && medianRatio <= 0.5 && Number(peaks[1]) < 1.2 * Number(peaks[0]);
}

async function main(): Promise<void> {
  const server = spawn('taskset', ['-c', '1', process.execPath, '--eval', SERVER], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const [port] = (await once(server.stdout, 'data')) as [Buffer];
    if (!(await compare(`http://127.0.0.1:${Number(port)}/store`))) process.exitCode = 1;
  } finally {
    server.kill();
    rmSync(folder, { recursive: true });
  }
}

void main();
