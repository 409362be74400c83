const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 9);
const WARM_UP_ROUNDS = 4;

/** Each takes one measurement, of which less is better. */
export type Measures = Record<string, () => Promise<number>>;

/** `of` should cost at most `atMost` times what `to` does. */
export type Ratio = readonly [of: string, to: string, atMost?: number];

export function median(values: readonly number[]): number {
  return [...values].sort((one, other) => one - other)[values.length >> 1] ?? NaN;
}

async function measureOnce(measures: Measures): Promise<Record<string, number>> {
  const { Bench } = await import('tinybench');
  const bench = new Bench({ time: 0, iterations: 1, warmup: false, throws: true });
  for (const [name, measure] of Object.entries(measures))
    bench.add(name, async () => ({ overriddenDuration: await measure() }), { async: true });
  const tasks = await bench.run();
  return Object.fromEntries(
    tasks.map(({ name, result }) => [name, result.state === 'completed' ? result.latency.mean : NaN]),
  );
}

/** Measures all in each round, and prints the medians, and each ratio with its spread over the rounds. */
export async function compare(title: string, measures: Measures, ratios: readonly Ratio[]): Promise<void> {
  const rounds: Record<string, number>[] = [];
  while (rounds.length < WARM_UP_ROUNDS + ROUNDS) rounds.push(await measureOnce(measures));
  const series = (name: string): number[] => rounds.slice(WARM_UP_ROUNDS).map((round) => round[name] ?? NaN);
  console.log(`${title}, median of ${ROUNDS} rounds`);
  for (const name of Object.keys(measures))
    console.log(`  ${name.padEnd(24)}${median(series(name)).toFixed(0).padStart(8)}`);
  for (const [of, to, atMost] of ratios.filter(([, peer]) => peer in measures)) {
    const each = series(of).map((value, round) => value / (series(to)[round] ?? NaN));
    const spread = `${Math.min(...each).toFixed(2)} to ${Math.max(...each).toFixed(2)}`;
    const verdict =
      atMost === undefined
        ? ''
        : `; at most ${atMost.toFixed(2)}: ${median(each) <= atMost ? 'met' : 'MISSED'}`;
    console.log(`  ${of} / ${to} = ${median(each).toFixed(2)} (${spread})${verdict}`);
  }
  console.log();
}

export function cpuOf(programs: Record<string, { cpuPerCall(): Promise<number> }>): Measures {
  return Object.fromEntries(
    Object.entries(programs).map(([name, program]) => [name, () => program.cpuPerCall()]),
  );
}

export function printMemory(bytes: number): void {
  console.log(
    `Kept for each message, beyond its size: ${bytes.toFixed(0)} bytes; at most 1024: ${bytes <= 1024 ? 'met' : 'MISSED'}\n`,
  );
}
