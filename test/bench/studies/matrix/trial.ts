import { generatedTests, type RelationResult, type RSClient } from 'choreo-rehearsal';
import { INPUTS } from '../../../../examples/matrix/tests/inputs';
import { RELATIONS } from '../../../../examples/matrix/tests/relations';
import type { CodeMutant } from '../code-mutants';
import { failsGeneratedTests, failsSnapshot, repliesOf } from './baselines';
import type { Subject, Version } from './subject';

export const RELATION_RUNS = 50;

/** What the original does under the tests of one operation. */
export interface Reference {
  readonly operation: string;
  readonly replies: readonly unknown[];
  readonly covered: ReadonlySet<string>;
  readonly relations: readonly RelationResult[];
}

export interface Fate {
  readonly mutant: CodeMutant;
  readonly failsGenerated: boolean;
  readonly failsSnapshot: boolean;
  /** Not looked for once the generated tests have failed. */
  readonly brokenRelations: readonly string[];
}

async function checkRelations(
  client: RSClient,
  knownGood: RSClient,
  operation: string,
  runs: number,
  seed = 1,
): Promise<RelationResult[]> {
  const tests = generatedTests(client, {
    operations: [operation],
    inputs: INPUTS,
    relations: RELATIONS,
    knownGood,
  });
  const { results } = await tests.check({ runs, seed, maxShrinks: 0 });
  return results.filter(({ relation }) => RELATIONS.some(({ name }) => name === relation));
}

/** Also shows that the original passes, without which a failure would mean nothing. */
export async function takeReferences(
  { contract }: Subject,
  { client, mutantSwitch }: Version,
): Promise<Reference[]> {
  const references: Reference[] = [];
  const onLoading = mutantSwitch.takeCovered();
  for (const { name: operation } of contract.operations) {
    client.reset();
    if (await failsGeneratedTests(client, operation))
      throw new Error(`The original fails the tests of ${operation}.`);
    const replies = repliesOf(client);
    const relations = await checkRelations(client, client, operation, RELATION_RUNS);
    const failed = relations.find(({ verdict }) => verdict !== 'holds');
    if (failed) throw new Error(failed.message);
    references.push({
      operation,
      replies,
      relations,
      covered: new Set([...onLoading, ...mutantSwitch.takeCovered()]),
    });
  }
  return references;
}

/** With another seed than the study's. A case that is set aside would have been a false alarm. */
export async function countFalseAlarms(
  { contract }: Subject,
  { client }: Version,
): Promise<{ executions: number; alarms: number }> {
  const results: RelationResult[] = [];
  for (const { name } of contract.operations)
    results.push(...(await checkRelations(client, client, name, 100, 2)));
  return {
    executions: results.reduce((total, { executions }) => total + executions, 0),
    alarms: results.reduce(
      (total, { setAside, verdict }) => total + setAside.length + Number(verdict === 'violated'),
      0,
    ),
  };
}

/** Runs only the tests that reach the mutant's code; the others cannot fail. */
export async function tryMutant(
  subject: Subject,
  mutant: CodeMutant,
  references: readonly Reference[],
  original: Version,
): Promise<Fate> {
  await using version = await subject.serve(mutant);
  const { client } = version;
  const reaching = references.filter(({ covered }) => covered.has(mutant.id));
  let differs = false;
  for (const { operation, replies } of reaching) {
    client.reset();
    if (await failsGeneratedTests(client, operation))
      return { mutant, failsGenerated: true, failsSnapshot: true, brokenRelations: [] };
    differs ||= failsSnapshot(client, replies);
  }
  const brokenRelations: string[] = [];
  for (const { operation } of reaching) {
    original.client.reset();
    const results = await checkRelations(client, original.client, operation, RELATION_RUNS);
    brokenRelations.push(
      ...results.filter(({ verdict }) => verdict === 'violated').map(({ relation }) => relation),
    );
  }
  return { mutant, failsGenerated: false, failsSnapshot: differs, brokenRelations };
}
