import type { MatcherFailed, Message } from '@rehearsal/core';
import { culpritOf, suspectOf } from '@rehearsal/metamorphic';
import { culpritsOf } from '@rehearsal/rules';
import type { Mark } from '../report-data';
import { MOST_DEVIATIONS, nameOf } from '../views/model-view';
import { evidenceOf, type Check } from './checks';
import type { Passage } from './merge-sightings';
import { withinLimit } from './within-limit';

const MOST_MARKED = 200;
/** As many as a failure's text shows. */
const MOST_CITED = 20;
const LOST = ['dropped', 'aborted', 'failed', 'rejected', 'pending'];

export const NOT_BLAMED = ' No failure speaks of that.';

export type Marked = readonly [Message, Mark];

/** What a check that did not pass looked at, and which of those messages it points to. */
export interface Blame {
  readonly check: string;
  readonly messages: readonly Message[];
  readonly marks: readonly Marked[];
}

/** @param finding Its name, if it did not make the test fail. */
function marking(messages: readonly Message[], reason: string, finding?: string): Marked[] {
  const mark: Mark =
    finding === undefined
      ? { level: 'failed', reason }
      : { level: 'matched', reason: reason + NOT_BLAMED, finding };
  return messages.map((message) => [message, mark]);
}

export function blameOfMatcher({ matcher, messages, blamed }: MatcherFailed): Blame {
  const marks = marking(blamed.slice(0, MOST_MARKED), `The failure of ${matcher} points here.`);
  return { check: matcher, messages, marks };
}

export function blameOfErrors(cited: readonly Message[]): Blame {
  const marks = marking(cited.slice(0, MOST_CITED), 'The failure speaks of this message.');
  return { check: 'the test', messages: [], marks };
}

/** @param isBlamed Whether it made the test fail. */
export function blameOf(check: Check, isBlamed: boolean): Blame[] {
  const unlessBlamed = (name: string): string | undefined => (isBlamed ? undefined : name);
  switch (check.kind) {
    case 'model': {
      const { model, result, messages } = check;
      const deviations = result.conversations.flatMap(({ deviation }) => deviation?.message ?? []);
      const reason = 'The model does not allow this message here.';
      const marks = marking(deviations.slice(0, MOST_DEVIATIONS), reason, unlessBlamed(nameOf(model)));
      return result.passed && !isBlamed ? [] : [{ check: 'the model', messages, marks }];
    }
    case 'rule': {
      const { rule, result, messages } = check;
      if (result.violation === undefined) return [];
      const points = Object.entries(result.violation.points);
      const marks = [
        ...marking(
          culpritsOf(result),
          `The rule "${rule.name}" is ${result.verdict} here.`,
          unlessBlamed(rule.name),
        ),
        ...points.map(([name, message]): Marked => [
          message,
          { level: 'matched', reason: `It is "${name}" in the rule "${rule.name}".` },
        ]),
      ];
      return [{ check: 'a rule', messages, marks }];
    }
    case 'relation': {
      const { relation, counterexample } = check.result;
      if (counterexample === undefined) return [];
      const evidence = evidenceOf(check).slice(0, MOST_CITED);
      const culprits = evidence.length > 0 ? evidence : [culpritOf(counterexample) ?? []].flat();
      const marks = marking(culprits, `The relation "${relation}" is violated here.`, unlessBlamed(relation));
      const suspect = isBlamed && marks.length === 0 ? suspectOf(counterexample) : undefined;
      const reason = `The executions of "${relation}" first differ here, which may be why it is violated.`;
      if (suspect) marks.push([suspect, { level: 'suspect', reason }]);
      return [{ check: 'a relation', messages: [], marks }];
    }
    default:
      return [];
  }
}

function troubleWith({ outcome, violations, failed }: Message): string | undefined {
  if (LOST.includes(outcome)) return outcome === 'pending' ? 'is still waiting' : `ended as "${outcome}"`;
  if (violations.length > 0) return 'breaks its contract';
  return failed ? 'reports an error' : undefined;
}

/** For a test whose failures point to no message. */
export function guessBlame(passages: readonly Passage[], limit: number): Marked[] {
  const troubled = withinLimit(passages, limit)
    .map(({ message }) => message)
    .filter(troubleWith);
  // A caller waits because its callee does, so the cause of a hang is the last that waits.
  const suspect = troubled.find(({ outcome }) => outcome !== 'pending') ?? troubled.at(-1);
  const reason = suspect && `No failure points to a message, but this one ${troubleWith(suspect)}.`;
  return suspect && reason ? [[suspect, { level: 'suspect', reason }]] : [];
}
