import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { retainedBytes } from '../support/memory';
import { WORKLOADS, type Save } from '../support/workloads';

const ROUNDS = 3;

export interface Growth {
  /** At the usual size and at ten times that. */
  readonly cpuMilliseconds: readonly number[];
  readonly kilobytes: readonly number[];
  readonly timeRatio: number;
  readonly memoryRatio: number;
}

/** Runs the work `times` over and keeps its results, so that both sizes do the same amount and are as easy to measure. */
async function costOf(work: () => Promise<unknown>, times: number): Promise<[number, number]> {
  const kept: unknown[] = [];
  const memoryBefore = await retainedBytes();
  const before = process.cpuUsage();
  while (kept.length < times) kept.push(await work());
  const { user, system } = process.cpuUsage(before);
  return [(user + system) / 1000 / times, ((await retainedBytes()) - memoryBefore) / 1024 / kept.length];
}

function median(values: number[]): number {
  return Math.round(10 * (values.sort((a, b) => a - b)[values.length >> 1] ?? NaN)) / 10;
}

export async function measure(name: keyof typeof WORKLOADS): Promise<Growth> {
  const folder = mkdtempSync(path.join(tmpdir(), 'rehearsal-stress-'));
  let files = 0;
  const save: Save = (content) => {
    const file = path.join(folder, String(++files));
    writeFileSync(file, content);
    return file;
  };
  try {
    const [usual, tenfold] = [await WORKLOADS[name](1, save), await WORKLOADS[name](10, save)];
    const rounds: (readonly [number, number])[][] = [];
    // The first round warms up.
    while (rounds.length <= ROUNDS) rounds.push([await costOf(usual, 10), await costOf(tenfold, 1)]);
    const [cpuMilliseconds = [], kilobytes = []] = [0, 1].map((cost) =>
      [0, 1].map((size) => median(rounds.slice(1).map((round) => round[size]?.[cost] ?? NaN))),
    );
    const ratio = ([small = NaN, large = NaN]: number[]): number => Math.round((10 * large) / small) / 10;
    return { cpuMilliseconds, kilobytes, timeRatio: ratio(cpuMilliseconds), memoryRatio: ratio(kilobytes) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
