import { fitsLearnt, groupBy, StepTemplates } from '@rehearsal/metamorphic';
import { mutantOf, type MessageMutant } from '../mutants/message-mutant';
import { describeTest, type TestName } from '../result/mutation-result';

export interface Sighting {
  readonly mutant: MessageMutant;
  readonly test: TestName;
}

/** Whether it is named by a path or a topic of several steps. */
export function mayHoldIds({ mutant }: Sighting): boolean {
  return /[/.]/.test(mutant.message.operation);
}

/** The mutants of the first run, with `{id}` for each step that the same test had otherwise in the second. */
export function withoutIds(first: readonly Sighting[], second: readonly Sighting[]): Sighting[] {
  const byTest = (sightings: readonly Sighting[]): Map<string, Sighting[]> =>
    groupBy(sightings, ({ test }) => describeTest(test));
  const sortsOf = (sightings: readonly Sighting[] = []): MessageMutant['message'][] =>
    sightings.map(({ mutant }) => mutant.message);
  const [templates, later] = [new StepTemplates(), byTest(second)];
  for (const [test, sightings] of byTest(first))
    templates.learn(sortsOf(sightings), sortsOf(later.get(test)));
  const lasting = new Set(sortsOf(second).map(({ operation }) => operation));
  const recurring = [...new Set(sortsOf(first).map(({ operation }) => operation))].filter((one) =>
    lasting.has(one),
  );
  return first.map(({ test, mutant }) => {
    const { message, operator, fields, values, topic } = mutant;
    const learnt = lasting.has(message.operation) ? undefined : templates.find(message.operation);
    if (learnt === undefined) return { test, mutant };
    // Those of other tests too.
    const except = recurring.filter((one) => fitsLearnt({ ...learnt, except: [] }, one));
    return { test, mutant: mutantOf({ ...message, ...learnt, except }, operator, { fields, values, topic }) };
  });
}
