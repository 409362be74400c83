import path from 'node:path';
import { RELATIONS } from '../../../../examples/matrix/tests/relations';
import { describeMutant } from '../code-mutants';
import { halvesOf } from '../halves';
import type { Study } from '../study';
import { share, table } from '../table';
import { PARTS, Subject } from './subject';
import { countFalseAlarms, takeReferences, tryMutant, type Fate } from './trial';

const HEADINGS = [
  'Mutants',
  'Generated tests',
  'With relations',
  'Survivors that relations kill',
  'Snapshots',
  'Snapshots and relations',
];

const breaksRelation = ({ brokenRelations }: Fate): boolean => brokenRelations.length > 0;

function scores(fates: readonly Fate[]): (string | number)[] {
  const killed = (test: (fate: Fate) => boolean): string => share(fates.filter(test).length, fates.length);
  const alive = fates.filter(({ failsGenerated }) => !failsGenerated);
  return [
    fates.length,
    killed(({ failsGenerated }) => failsGenerated),
    killed((fate) => fate.failsGenerated || breaksRelation(fate)),
    `${alive.filter(breaksRelation).length} of ${alive.length}`,
    killed(({ failsSnapshot }) => failsSnapshot),
    killed((fate) => fate.failsSnapshot || breaksRelation(fate)),
  ];
}

function printHalf(title: string, fates: readonly Fate[]): void {
  const rows = Object.entries(PARTS).map(([file, part]) => [
    part,
    ...scores(fates.filter(({ mutant }) => path.basename(mutant.file) === file)),
  ]);
  console.log(`${table([title, ...HEADINGS], [...rows, ['All', ...scores(fates)]])}\n`);
  console.log('Alive with the relations (~ marks those that change some reply):');
  for (const fate of fates.filter((one) => !one.failsGenerated && !breaksRelation(one))) {
    console.log(`${fate.failsSnapshot ? '~' : ' '} ${describeMutant(fate.mutant)}`);
  }
  console.log();
}

function printRelations(fates: readonly Fate[]): void {
  const rows = RELATIONS.map(({ name }) => {
    const killed = fates.filter(({ brokenRelations }) => brokenRelations.includes(name));
    return [name, killed.length, killed.filter(({ brokenRelations }) => brokenRelations.length === 1).length];
  });
  console.log(`${table(['Relation', 'Survivors it kills', 'It alone'], rows)}\n`);
}

/** The mutation score of tests generated from the matrix service's contract, without relations and with. */
export const matrixStudy: Study = async ({ seenOnly }) => {
  console.log('## Relations on generated tests\n');
  const subject = await Subject.load();
  await using original = await subject.serve();
  const references = await takeReferences(subject, original);
  const results = references.flatMap(({ relations }) => relations);
  const total = (counts: number[]): number => counts.reduce((sum, count) => sum + count, 0);
  console.log(`Requests of the generated tests: ${total(references.map(({ replies }) => replies.length))}.`);
  console.log(`Requests of the relations: ${total(results.map(({ executions }) => executions))}.`);
  console.log(`Inputs set aside: ${total(results.map(({ setAside }) => setAside.length))}.`);
  const { alarms, executions } = await countFalseAlarms(subject, original);
  console.log(`False alarms on the original, with another seed: ${alarms} in ${executions} executions.\n`);

  const { seen, heldBack } = halvesOf(subject.mutants);
  const everyFate: Fate[] = [];
  for (const [title, mutants] of Object.entries(
    seenOnly ? { Seen: seen } : { Seen: seen, 'Held back': heldBack },
  )) {
    const fates: Fate[] = [];
    for (const mutant of mutants) {
      fates.push(await tryMutant(subject, mutant, references, original));
      if (fates.length % 20 === 0) console.error(`${title}: ${fates.length} of ${mutants.length}`);
    }
    printHalf(title, fates);
    everyFate.push(...fates);
  }
  printRelations(everyFate);
};
