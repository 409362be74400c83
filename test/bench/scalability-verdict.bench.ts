import path from 'node:path';
import { runJest } from '../support/run-jest';
import { HOLDS_A_LOCK, marketWith, type SeededFault } from '../support/seeded-faults';

// Runs Future Market's scalability test as it is, and with a supermarket that holds a lock while it calls the bank.
// The argument is the number of runs of each; one pair takes about a minute.
const RUNS = Number(process.argv[2] ?? 20);
const LEAST_SHARE = 19 / 20;

const CASES = [
  { name: 'correct', fault: { service: 'supermarket', changes: [] }, right: 'scales', opposite: 'degrades' },
  { name: 'holds a lock', fault: HOLDS_A_LOCK, right: 'degrades (supermarket)', opposite: 'scales' },
] as const;

async function verdictOf(fault: SeededFault): Promise<{ verdict: string; reason: string }> {
  using market = marketWith(fault);
  const [outcome] = await runJest(path.join(market.folder, 'tests'), '--testMatch', '**/*.load.ts');
  if (outcome?.status === 'passed') return { verdict: 'scales', reason: '' };
  const [, verdict = 'error', reason = outcome?.failure ?? ''] =
    /Verdict: (\w+)\. (.*)/.exec(outcome?.failure ?? '') ?? [];
  const role = /The own time of "(.*)" grew most/.exec(reason)?.[1];
  return { verdict: role ? `${verdict} (${role})` : verdict, reason };
}

async function main(): Promise<void> {
  const tallies = CASES.map((kind) => ({ ...kind, verdicts: [] as string[] }));
  for (let run = 1; run <= RUNS; run++) {
    for (const { name, fault, right, verdicts } of tallies) {
      const { verdict, reason } = await verdictOf(fault);
      verdicts.push(verdict);
      console.log(`${run}. ${name}: ${verdict} ${verdict === right ? '' : reason}`);
    }
  }
  for (const { name, right, opposite, verdicts } of tallies) {
    const hits = verdicts.filter((verdict) => verdict === right).length;
    const opposites = verdicts.filter((verdict) => verdict.startsWith(opposite)).length;
    console.log(`${name}: ${right} in ${hits} of ${RUNS} runs, ${opposite} in ${opposites}`);
    if (hits < LEAST_SHARE * RUNS || opposites > 0) process.exitCode = 1;
  }
}

void main();
