import { inferTemplate, isProcedureName } from '@rehearsal/core';
import { fitsLearnt, groupBy, StepTemplates, templateWithNames } from '@rehearsal/metamorphic';
import { mutantOf, type MessageMutant } from '../mutants/message-mutant';
import { describeTest, type TestName } from '../result/mutation-result';

export interface Sighting {
  readonly mutant: MessageMutant;
  readonly test: TestName;
}

/** Whether it is named by a path or a topic of several steps. */
export function mayHoldIds({ mutant }: Sighting): boolean {
  const { kind, operation, isFrame } = mutant.message;
  return /[/.]/.test(operation) && !((kind !== 'event' || isFrame) && isProcedureName(operation));
}

function withSort({ test, mutant }: Sighting, change: Partial<MessageMutant['message']>): Sighting {
  const { message, operator, fields, values, topic } = mutant;
  return { test, mutant: mutantOf({ ...message, ...change }, operator, { fields, values, topic }) };
}

/** A word with a number is a name if the other run had it too, and otherwise an id. */
function withNamesOf(other: readonly Sighting[], sightings: readonly Sighting[]): Sighting[] {
  const steps = new Set(other.flatMap(({ mutant }) => mutant.message.operation.split(/[/.:]/)));
  const isName = (step: string): boolean => steps.has(step.replace(/[.:].*/, ''));
  return sightings.map((sighting) => {
    const { operation } = sighting.mutant.message;
    // A contract's name has its own holes, and no id.
    const isPlain = mayHoldIds(sighting) && templateWithNames(operation) === operation;
    return isPlain ? withSort(sighting, { operation: templateWithNames(operation, isName) }) : sighting;
  });
}

/** The mutants of the first run, with `{id}` for each step that the same test had otherwise in the second. */
export function withoutIds(firstRun: readonly Sighting[], secondRun: readonly Sighting[]): Sighting[] {
  const [first, second] = [withNamesOf(secondRun, firstRun), withNamesOf(firstRun, secondRun)];
  const byTest = (sightings: readonly Sighting[]): Map<string, Sighting[]> =>
    groupBy(sightings, ({ test }) => describeTest(test));
  const sortsOf = (sightings: readonly Sighting[] = []): MessageMutant['message'][] =>
    sightings.filter(mayHoldIds).map(({ mutant }) => mutant.message);
  const [templates, later] = [new StepTemplates(), byTest(second)];
  for (const [test, sightings] of byTest(first))
    templates.learn(sortsOf(sightings), sortsOf(later.get(test)));
  const lasting = new Set(sortsOf(second).map(({ operation }) => operation));
  const recurring = [...new Set(sortsOf(first).map(({ operation }) => operation))].filter((one) =>
    lasting.has(one),
  );
  return first.map((sighting) => {
    if (!mayHoldIds(sighting)) return sighting;
    const { operation, except: known = [] } = sighting.mutant.message;
    const learnt = lasting.has(operation) ? undefined : templates.find(operation);
    const template = learnt?.operation ?? operation;
    // Those of other tests too.
    const except = recurring.filter(
      (one) => one !== template && fitsLearnt({ operation: template, except: [] }, one),
    );
    const hasNamesakes = except.some((one) => inferTemplate(one) === inferTemplate(template));
    return learnt || hasNamesakes
      ? withSort(sighting, { operation: template, except: [...known, ...except] })
      : sighting;
  });
}
