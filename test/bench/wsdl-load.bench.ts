import { statSync } from 'node:fs';
import { loadContract } from 'choreo-rehearsal';
import { createClientAsync } from 'soap';
import { inCorpus, WSDL_CASES } from '../peers/corpus/wsdl/cases';

const ROUNDS = 3;

function bytesOf({ files }: (typeof WSDL_CASES)[number]): number {
  return files.reduce((sum, { path }) => sum + statSync(inCorpus(path)).size, 0);
}

/** Messages compile when they are first used, so the second task uses them all. */
const TASKS: Record<string, (file: string) => Promise<unknown>> = {
  load: (file) => loadContract(file),
  'load and sample all': async (file) =>
    (await loadContract(file)).operations.map((operation) => [
      operation.sample('request'),
      operation.sample('response'),
    ]),
  soap: (file) => createClientAsync(file, { disableCache: true }),
};

/** The best of several rounds' median times, by task. The rounds interleave the tasks. */
async function measure(file: string): Promise<Record<string, number>> {
  const { Bench } = await import('tinybench');
  const best: Record<string, number> = {};
  for (let round = 0; round < ROUNDS; round++) {
    const bench = new Bench({ time: 0, iterations: 10, warmupTime: 0, warmupIterations: 3, throws: true });
    for (const [name, task] of Object.entries(TASKS)) bench.add(name, () => task(file), { async: true });
    for (const { name, result } of await bench.run()) {
      if (result.state === 'completed') best[name] = Math.min(best[name] ?? Infinity, result.latency.p50);
    }
  }
  return best;
}

async function main(): Promise<void> {
  const largest = [...WSDL_CASES].sort((left, right) => bytesOf(right) - bytesOf(left)).slice(0, 3);
  const rows: Record<string, unknown> = {};
  for (const contract of largest) {
    const times = await measure(inCorpus(contract.entry));
    rows[contract.id] = {
      kB: Math.round(bytesOf(contract) / 1000),
      ...Object.fromEntries(
        Object.entries(times).map(([name, time]) => [`${name}, ms`, Number(time.toFixed(1))]),
      ),
      'load / soap': Number((Number(times.load) / Number(times.soap)).toFixed(2)),
    };
  }
  console.table(rows);
}

void main();
