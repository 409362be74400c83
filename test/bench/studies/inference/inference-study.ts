import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { SeededRandom } from '@rehearsal/support';
import { mutantsIn, proposeRelations, type RecordedPair } from '@rehearsal/inference';
import { ROOT } from '../code-mutants';
import { share, table } from '../table';
import { recordSubject, type Recorded } from './record-subject';
import { scoreOn, SUBJECTS, type Score, type Subject } from './subjects';

// `-- lift` runs one subject. `-- --saved` searches the pairs of the last run again, and `-- --seeds 2` is quicker.
const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { saved: { type: 'boolean' }, seeds: { type: 'string', default: '10' } },
});

interface Outcome extends Score {
  readonly outOf: number;
  readonly evaluations?: number;
}

async function recordedFor(subject: Subject): Promise<Recorded> {
  const file = path.join(ROOT, '.rehearsal', `inference-study-${subject.name}.json`);
  if (values.saved) return JSON.parse(readFileSync(file, 'utf8')) as Recorded;
  const recorded = await recordSubject(subject);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(recorded));
  return recorded;
}

/** A third of the inputs and half of the mutants are held out. What is judged has both an unseen input and an unseen fault. */
function split(pairs: readonly RecordedPair[], seed: number): Record<'given' | 'heldOut', RecordedPair[]> {
  const mutants = new SeededRandom(seed).shuffle(mutantsIn(pairs));
  const unseen = new Set<unknown>(mutants.slice(mutants.length / 2));
  const side = (isHeldOut: boolean): RecordedPair[] =>
    pairs.filter(
      (pair) =>
        ((pair.case + seed) % 3 === 0) === isHeldOut &&
        (pair.correct || unseen.has(pair.mutant) === isHeldOut),
    );
  return { given: side(false), heldOut: side(true) };
}

async function trial(
  subject: Subject,
  { pairs, liveKills }: Recorded,
  seed: number,
): Promise<Map<string, Outcome>> {
  const { given, heldOut } = split(pairs, seed);
  const mutants = mutantsIn(heldOut);
  const outOf = mutants.length;
  const rows = new Map<string, Outcome>();
  for (const [row, unguided] of [
    ['Inferred', false],
    ['Unguided search', true],
  ] as const) {
    const { relations, evaluations } = await proposeRelations(given, { ...subject.budget, seed, unguided });
    rows.set(row, { ...scoreOn(relations, heldOut), outOf, evaluations });
    if (seed === 1 && !unguided)
      for (const one of relations) console.log(`- ${one.transformation}: ${one.expression}`);
  }
  const written = Object.entries(subject.formulas ?? {}).flatMap(([transformation, expressions]) =>
    expressions.map((expression) => ({ transformation, expression })),
  );
  if (written.length > 0) rows.set('Written', { ...scoreOn(written, heldOut), outOf });
  for (const [row, killed] of Object.entries(liveKills))
    rows.set(row, {
      kills: mutants.filter((mutant) => killed.includes(mutant)),
      falsePositiveRates: [],
      outOf,
    });
  return rows;
}

function rowOf(name: string, outcomes: readonly Outcome[]): (string | number)[] {
  const total = (of: (outcome: Outcome) => number): number =>
    outcomes.reduce((sum, outcome) => sum + of(outcome), 0);
  const rates = outcomes
    .flatMap(({ falsePositiveRates }) => falsePositiveRates)
    .sort((one, other) => one - other);
  const percent = (rate: number | undefined): string =>
    rate === undefined ? '' : `${+(100 * rate).toFixed(2)}%`;
  return [
    name,
    share(
      total(({ kills }) => kills.length),
      total(({ outOf }) => outOf),
    ),
    outcomes.map(({ kills }) => kills.length).join(' '),
    percent(rates[Math.floor(rates.length / 2)]),
    percent(rates.at(-1)),
    rates.length === 0 ? '' : `${rates.filter((rate) => rate > 0).length} of ${rates.length}`,
    total(({ evaluations = 0 }) => evaluations)
      .toLocaleString('en')
      .replace(/^0$/, ''),
  ];
}

async function main(): Promise<void> {
  const names = SUBJECTS.map(({ name }) => name);
  for (const name of positionals.length > 0 ? positionals : names) {
    const subject = SUBJECTS.find((one) => one.name === name);
    if (subject === undefined)
      throw new Error(`There is no subject "${name}". Choose from: ${names.join(', ')}.`);
    const recorded = await recordedFor(subject);
    const { pairs, mutantsTried } = recorded;
    const correct = pairs.filter((pair) => pair.correct).length;
    console.log(`\n## ${name}\n\n${correct} correct pairs and ${pairs.length - correct} incorrect.`);
    console.log(
      `Of ${mutantsTried} mutants, ${mutantsIn(pairs).length} changed a number. The first seed infers:\n`,
    );
    const trials: Map<string, Outcome>[] = [];
    for (let seed = 1; seed <= Number(values.seeds); seed++)
      trials.push(await trial(subject, recorded, seed));
    const rows = [...(trials[0]?.keys() ?? [])].map((row) =>
      rowOf(
        row,
        trials.flatMap((one) => one.get(row) ?? []),
      ),
    );
    const headings = ['Relations', 'Kills', 'By seed', 'Median FP', 'Worst FP', 'With any FP', 'Evaluations'];
    console.log(`\n${table(headings, rows)}`);
  }
}

void main();
