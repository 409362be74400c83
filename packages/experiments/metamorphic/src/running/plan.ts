import { predicateAnswer } from '@rehearsal/core';
import { checkOptionNames, formatValue, isPlainObject, messageOf, UsageError } from '@rehearsal/support';
import type { Disturbance } from '../catalogue/disturbances';
import type { Expectation } from '../expectation';
import type { AnyDefinition } from '../relation-definition';
import { toExpectation } from './to-expectation';

const SYSTEM = ['reset', 'prepare', 'run', 'state', 'observe', 'settle', 'secrets'];
export const CLAIM = ['name', 'given', 'followUp', 'followUps', 'when', 'expect'];
const FUNCTIONS = ['reset', 'prepare', 'run', 'state', 'given', 'followUp', 'when'] as const;

/** A definition that has been checked. */
export interface Plan {
  readonly definition: AnyDefinition;
  readonly expectations: readonly Expectation[];
  readonly disturbances: readonly Disturbance[];
  /** Whether the input changes from the source to the follow-up. */
  readonly transforms: boolean;
  /** `follow-ups`: the source, and then others. `before-and-after`: the state around one run. `single`: one run. */
  readonly form: 'follow-ups' | 'before-and-after' | 'single';
}

export function misuse({ name }: AnyDefinition, problem: string, cause?: unknown): UsageError {
  return new UsageError(`The relation "${name}": ${problem}`, cause === undefined ? undefined : { cause });
}

/** What the user's `given`, `when` or `pairs` said. */
export function answerOf(definition: AnyDefinition, option: string, answer: unknown): boolean {
  try {
    return predicateAnswer(answer);
  } catch (error) {
    throw misuse(definition, `in "${option}", ${messageOf(error)}.`);
  }
}

export function admits(definition: AnyDefinition, input: unknown): boolean {
  return definition.given === undefined || answerOf(definition, 'given', definition.given(input));
}

function checkFunctions(definition: AnyDefinition): void {
  const named = [
    ...FUNCTIONS.map((option) => [option, definition[option]] as const),
    ...(['followUps', 'disturb'] as const).flatMap((option) =>
      [definition[option]].flat().map((given) => [option, given] as const),
    ),
  ];
  for (const [option, given] of named) {
    if (given !== undefined && typeof given !== 'function')
      throw new UsageError(`${option} takes a function, not ${formatValue(given, 80)}.`);
  }
}

function read(definition: AnyDefinition): Plan {
  checkOptionNames('it', definition, [...CLAIM, ...SYSTEM, 'source', 'disturb', 'knownGood']);
  checkFunctions(definition);
  const { followUp, followUps, disturb = [], state, knownGood, settle = {} } = definition;
  checkOptionNames('settle', settle, ['quietFor', 'timeout']);
  if (followUp && followUps) throw new UsageError('give followUp or followUps, not both.');
  if (knownGood !== undefined) {
    if (typeof knownGood.run !== 'function')
      throw new UsageError('knownGood says how to run the good version, as in { run }.');
    checkOptionNames('knownGood', knownGood, SYSTEM);
    const lacking = (['prepare', 'state', 'observe'] as const).find(
      (option) => definition[option] && !knownGood[option],
    );
    if (lacking) throw new UsageError(`knownGood needs its own "${lacking}", since the relation has one.`);
  }
  const expectations = [definition.expect].flat().map(toExpectation);
  if (expectations.length === 0) throw new UsageError('expect is an empty list, so nothing could fail.');
  const disturbances = [disturb].flat();
  const transforms = (followUp ?? followUps) !== undefined;
  const form = transforms || disturbances.length > 0 ? 'follow-ups' : state ? 'before-and-after' : 'single';
  return { definition, expectations, disturbances, transforms, form };
}

export function planOf(definition: AnyDefinition): Plan {
  if (!isPlainObject(definition) || typeof definition.name !== 'string' || definition.name === '') {
    throw new UsageError(`A relation is an object with a name, not ${formatValue(definition, 80)}.`);
  }
  try {
    return read(definition);
  } catch (error) {
    throw misuse(definition, messageOf(error), error);
  }
}

/** What a relation needs to be run, beyond what it needs to be checked on a recorded trace. */
export function checkRunnable({ definition, expectations, disturbances, form }: Plan): void {
  const missing = (['source', 'run'] as const).find((option) => definition[option] === undefined);
  if (missing)
    throw misuse(definition, `it has no "${missing}", so it can only be checked with checkTrace().`);
  const comparing = expectations.find(({ needs }) => !needs.standsAlone);
  if (form === 'single' && comparing) {
    throw misuse(
      definition,
      'it has no second execution to compare with. Give it followUp, followUps, disturb or state.',
    );
  }
  const needsMessages =
    disturbances.length > 0 ? 'disturb' : expectations.find(({ needs }) => needs.readsMessages)?.name;
  if (needsMessages !== undefined && definition.observe === undefined) {
    throw misuse(
      definition,
      `"${needsMessages}" needs the messages. Give it a run or an interceptor to "observe".`,
    );
  }
}
