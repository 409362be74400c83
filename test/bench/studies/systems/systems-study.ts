import type { Study } from '../study';
import { table } from '../table';
import { Contest, EXECUTIONS, type Kills } from './contest';
import { Rig } from './rig';
import { SUBJECTS, type Subject } from './subjects';
import { COLUMN_NAMES, columnsOf, type Column, type ColumnName } from './trials';
import { KINDS, mutantsOf, type StudyMutant } from './versions';

const QUIET_EXECUTIONS = 1000;

interface Judged extends StudyMutant {
  readonly system: string;
  readonly kills: Kills | undefined;
}

async function judgeSubject(subject: Subject, seenOnly: boolean): Promise<Judged[]> {
  await using rig = await Rig.start(subject);
  const columns = columnsOf(subject, rig.run);
  const halves = await mutantsOf(rig, columns.oracle);
  const contest = await Contest.prepare(rig, columns);
  const mutants = seenOnly ? halves.seen : halves.heldBack;
  const judged: Judged[] = [];
  for (const mutant of mutants) {
    process.stderr.write(`${subject.name}: ${judged.length + 1} of ${mutants.length}  ${mutant.name}\n`);
    judged.push({ ...mutant, system: subject.name, kills: await contest.judge(mutant) });
  }
  return judged;
}

function rowOf(title: string, mutants: readonly Judged[]): (string | number)[] {
  const killed = (column: ColumnName): number => mutants.filter(({ kills }) => kills?.[column]).length;
  const ratio = (column: ColumnName): string =>
    killed('oracle') === 0 ? '-' : (killed(column) / killed('oracle')).toFixed(2);
  return [title, mutants.length, ...COLUMN_NAMES.map(killed), ratio('seven'), ratio('all')];
}

function report(all: readonly Judged[]): void {
  const judged = all.filter(({ kills }) => kills !== undefined);
  const headings = [
    'Mutants',
    'Number',
    'Oracle',
    'The seven',
    'All relations',
    'Seven / oracle',
    'All / oracle',
  ];
  const rows = [
    ...KINDS.map((kind) =>
      rowOf(
        kind,
        judged.filter((mutant) => mutant.kind === kind),
      ),
    ),
    ...SUBJECTS.map(({ name }) =>
      rowOf(
        name,
        judged.filter(({ system }) => system === name),
      ),
    ),
    rowOf('In all', judged),
  ];
  console.log(
    `${table(headings, rows)}\n\n${all.length - judged.length} more do not start, and are left out.`,
  );
  for (const [title, oracle, relations] of [
    ['Killed by the oracle only', true, false],
    ['Killed by relations only', false, true],
    ['Killed by neither', false, false],
  ] as const) {
    const listed = judged.filter(({ kills }) => kills?.oracle === oracle && kills.all === relations);
    console.log(`\n${title}: ${listed.length}`);
    for (const { system, kind, name } of listed) console.log(`  ${system}, ${kind.slice(0, 2)}: ${name}`);
  }
}

/** The published relations, and all relations, against random tests with a full oracle. */
export const systemsStudy: Study = async ({ seenOnly }) => {
  console.log(
    `\nThree systems: the ${seenOnly ? 'seen' : 'held-back'} mutants, ${EXECUTIONS} executions a column\n`,
  );
  const judged: Judged[] = [];
  const { error } = console;
  // Faulty services complain of every event that they fail on.
  console.error = () => undefined;
  try {
    for (const subject of SUBJECTS) judged.push(...(await judgeSubject(subject, seenOnly)));
  } finally {
    console.error = error;
  }
  report(judged);
};

async function countAlarms(column: Column): Promise<number[]> {
  let [cases, executions, alarms] = [0, 0, 0];
  while (executions < QUIET_EXECUTIONS) {
    const outcome = await column(cases++).attempt();
    executions += outcome.executions;
    if (outcome.alarm === undefined) continue;
    alarms++;
    console.log(outcome.alarm);
  }
  return [executions, cases, alarms];
}

/** All relations, on the unmodified systems. */
export const falseAlarmStudy: Study = async () => {
  const rows: (string | number)[][] = [];
  for (const subject of SUBJECTS) {
    await using rig = await Rig.start(subject);
    rows.push([subject.name, ...(await countAlarms(columnsOf(subject, rig.run).all))]);
  }
  console.log(`\n${table(['Unmodified system', 'Executions', 'Cases', 'False alarms'], rows)}`);
  if (rows.some((row) => row.at(-1) !== 0)) process.exitCode = 1;
};
