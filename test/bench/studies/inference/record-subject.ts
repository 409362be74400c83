import { mock } from 'node:test';
import { mutantsIn, Recorder, type RecordedPair } from '@rehearsal/inference';
import type { Relation } from 'choreo-rehearsal';
import { describeMutant } from '../code-mutants';
import { Rig, type Version } from '../systems/rig';
import type { Subject } from './subjects';

/** Of each relation that makes its own executions. A case there has five or six transfers. */
const LIVE_RUNS = 3;

export interface Recorded {
  readonly pairs: readonly RecordedPair[];
  readonly mutantsTried: number;
  /** By row: the mutants that the relations which make their own executions kill. */
  readonly liveKills: Readonly<Record<string, readonly string[]>>;
}

async function isAnyViolated(relations: readonly Relation[]): Promise<boolean> {
  for (const relation of relations) {
    if ((await relation.check({ runs: LIVE_RUNS, maxShrinks: 0 })).verdict === 'violated') return true;
  }
  return false;
}

/** Runs the cases on the system as it is, then on Stryker's mutants of the code that ran, and on message mutants. */
export async function recordSubject(subject: Subject): Promise<Recorded> {
  await using rig = await Rig.start(subject, subject.mutated);
  const recorder = new Recorder({
    ...subject.recording,
    seed: 1,
    quietFor: 0,
    margin: { absolute: 0, relative: 0 },
  });
  await recorder.recordCorrect(rig.run);
  if (recorder.unsteady.size > 0)
    throw new Error(`These outputs are unsteady: ${[...recorder.unsteady].join(', ')}.`);
  // Mutated services complain at length.
  const complaints = mock.method(console, 'error', () => undefined);
  const covered = rig.mutantSwitch.takeCovered();
  const versions = new Map<string, Version>();
  for (const code of rig.codeMutants.filter(({ id }) => covered.has(id)))
    versions.set(`${describeMutant(code)} (${code.id})`, { code, messages: [] });
  for (const [id, mutant] of recorder.messageMutants) versions.set(id, { messages: [mutant] });
  for (const [name, version] of versions) await rig.as(version, () => recorder.recordFaulty(rig.run, name));

  const { pairs } = recorder;
  const liveKills: Record<string, string[]> = {};
  for (const [row, relationsOf] of Object.entries(subject.live ?? {})) {
    const relations = relationsOf(rig.run);
    if (await isAnyViolated(relations)) throw new Error(`"${row}" fails on the system as it is.`);
    const kills: string[] = (liveKills[row] = []);
    for (const name of mutantsIn(pairs)) {
      if (await rig.as(versions.get(name) as Version, () => isAnyViolated(relations))) kills.push(name);
    }
  }
  complaints.mock.restore();
  return { pairs, mutantsTried: versions.size, liveKills };
}
