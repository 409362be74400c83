import { culpritsOf } from '@rehearsal/rules';
import type { Message } from '@rehearsal/core';
import type { Observation } from '../observation';
import type { Mark } from '../report-data';
import { sightingOf, type Passage } from './merge-sightings';
import { withinLimit } from './within-limit';

const MOST_MARKED = 200;
/** As many as a failure's text shows. */
const MOST_CITED = 20;
const LOST = ['dropped', 'aborted', 'failed', 'rejected', 'pending'];

export type Marked = readonly [Message, Mark];

/** What a check that did not pass looked at, and which of those messages it points to. */
export interface Blame {
  readonly check: string;
  readonly messages: readonly Message[];
  readonly marks: readonly Marked[];
}

function failing(messages: readonly (Message | undefined)[], reason: string): Marked[] {
  return messages.slice(0, MOST_MARKED).flatMap((one) => (one ? [[one, { level: 'failed', reason }]] : []));
}

/** What a check says of a run's mock is shown among the run's messages, whose numbers it quotes. */
export function blameOf(observation: Observation): Blame[] {
  return blameAsChecked(observation).map(({ check, messages, marks }) => ({
    check,
    messages: messages.some((one) => one.original !== one) ? messages.map((one) => one.original) : messages,
    marks: marks.map(([message, mark]) => [message.original, mark]),
  }));
}

function blameAsChecked(observation: Observation): Blame[] {
  switch (observation.kind) {
    case 'matcher': {
      const { matcher, messages, blamed } = observation;
      return [{ check: matcher, messages, marks: failing(blamed, `The failure of ${matcher} points here.`) }];
    }
    case 'model': {
      const { result, messages } = observation;
      const deviations = result.conversations.flatMap(({ deviation }) => deviation?.message ?? []);
      const marks = failing(deviations, 'The model does not allow this message here.');
      return result.passed ? [] : [{ check: 'the model', messages, marks }];
    }
    case 'rule': {
      const { rule, result, messages } = observation;
      if (result.violation === undefined) return [];
      const points = Object.entries(result.violation.points);
      const marks = [
        ...points.map(([name, message]): Marked => [
          message,
          { level: 'matched', reason: `It is "${name}" in the rule "${rule.name}".` },
        ]),
        ...failing(culpritsOf(result), `The rule "${rule.name}" is ${result.verdict} here.`),
      ];
      return [{ check: 'a rule', messages, marks }];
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

/**
 * For a test that failed without a check of ours pointing to a message.
 * @param cited Those that its errors speak of.
 */
export function guessBlame(cited: readonly Message[], passages: readonly Passage[], limit: number): Marked[] {
  const seen = passages.flatMap(({ sightings }) => sightings);
  const quoted = cited.slice(0, MOST_CITED).flatMap((message) => sightingOf(message.original, seen) ?? []);
  if (quoted.length > 0) return failing(quoted, 'The failure speaks of this message.');
  const troubled = withinLimit(passages, limit)
    .map(({ message }) => message)
    .filter(troubleWith);
  // A caller waits because its callee does, so the cause of a hang is the last that waits.
  const suspect = troubled.find(({ outcome }) => outcome !== 'pending') ?? troubled.at(-1);
  const reason = suspect && `No check points to a message, but this one ${troubleWith(suspect)}.`;
  return suspect && reason ? [[suspect, { level: 'suspect', reason }]] : [];
}
