import { messageMutants, type MessageMutant } from 'choreo-rehearsal';
import fc from 'fast-check';
import { describeMutant } from '../code-mutants';
import { halvesOf, type Halves } from '../halves';
import { EXECUTIONS } from './contest';
import { drawn } from './oracles/random-test';
import type { Rig, Version } from './rig';
import type { Column } from './trials';

export const KINDS = ['V1 code', 'V2 communication', 'V3 order', 'V4 all kinds'] as const;

export interface StudyMutant extends Version {
  readonly kind: (typeof KINDS)[number];
  readonly name: string;
}

/** Of each half of each system. */
const COMBINATIONS = 8;

/** Those of the events that the oracle's tests cause. Another envelope id is just as good, and another type is an omission. */
async function eventMutants({ run }: Rig, oracle: Column): Promise<MessageMutant[]> {
  const found = new Map<string, MessageMutant>();
  for (let index = 0; index < EXECUTIONS; index++) {
    await oracle(index).attempt();
    const events = run.trace.filter({ kind: 'event' });
    for (const mutant of messageMutants(events, { ignore: ['id', 'type'] })) found.set(mutant.id, mutant);
  }
  return [...found.values()].sort((one, other) => (one.id < other.id ? -1 : 1));
}

/** One mutant of each of the other kinds, all at once. */
function combinations(kinds: readonly (readonly StudyMutant[])[]): StudyMutant[] {
  if (kinds.some(({ length }) => length === 0)) return [];
  return Array.from({ length: COMBINATIONS }, (_, index) => {
    const parts = drawn(fc.tuple(...kinds.map((mutants) => fc.constantFrom(...mutants))), index + 1);
    return {
      kind: 'V4 all kinds',
      name: parts.map(({ name }) => name).join(' + '),
      code: parts[0]?.code,
      messages: parts.flatMap(({ messages }) => messages),
    };
  });
}

/** Each kind is halved by itself, and a combination is made within one half. */
export async function mutantsOf(rig: Rig, oracle: Column): Promise<Halves<StudyMutant>> {
  const code = rig.codeMutants.map((mutant): StudyMutant => ({
    kind: 'V1 code',
    name: describeMutant(mutant),
    code: mutant,
    messages: [],
  }));
  const events = (await eventMutants(rig, oracle)).map((mutant): StudyMutant => ({
    kind: ['swap', 'reorder'].includes(mutant.operator) ? 'V3 order' : 'V2 communication',
    name: mutant.id,
    messages: [mutant],
  }));
  const kinds = KINDS.slice(0, 3).map((kind) =>
    halvesOf([...code, ...events].filter((mutant) => mutant.kind === kind)),
  );
  const half = (name: keyof Halves<unknown>): StudyMutant[] => {
    const simple = kinds.map((halves) => halves[name]);
    return [...simple.flat(), ...combinations(simple)];
  };
  return { seen: half('seen'), heldBack: half('heldBack') };
}
