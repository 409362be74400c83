import { describeRoute, type Message } from '@rehearsal/core';
import type { Observation } from '../observation';
import type { Mark } from '../report-data';
import type { Passage } from './merge-sightings';

const MOST_MARKED = 200;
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

export function blameOf(observation: Observation): Blame[] {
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
      const forbidden = result.violation.consequents.flatMap((miss) => miss.forbidden ?? []);
      const last = points.map(([, message]) => message).sort((one, other) => other.id - one.id)[0];
      const marks = [
        ...points.map(([name, message]): Marked => [
          message,
          { level: 'matched', reason: `It is "${name}" in the rule "${rule.name}".` },
        ]),
        ...failing(
          forbidden.length > 0 ? forbidden : [last],
          `The rule "${rule.name}" is ${result.verdict} here.`,
        ),
      ];
      return [{ check: 'a rule', messages, marks }];
    }
    default:
      return [];
  }
}

/** An error is only text, but ours quote a message by its number and route. A timeline quotes them all. */
function citedIn(failures: readonly string[], passages: readonly Passage[]): Message | undefined {
  const text = failures.map((failure) => failure.split(/^Timeline:/m)[0]).join('\n');
  for (const { 1: id, 2: rest = '' } of text.matchAll(/#(\d+),? (?=(.* -> .*))/g)) {
    const cited = passages
      .flatMap(({ sightings }) => sightings.filter((one) => one.id === Number(id)))
      .findLast((one) => rest.startsWith(describeRoute(one)));
    if (cited) return cited;
  }
  return undefined;
}

function troubleWith({ outcome, violations, failed }: Message): string | undefined {
  if (LOST.includes(outcome)) return outcome === 'pending' ? 'is still waiting' : `ended as "${outcome}"`;
  if (violations.length > 0) return 'breaks its contract';
  return failed ? 'reports an error' : undefined;
}

/** For a test that failed without a check of ours pointing to a message. */
export function guessBlame(failures: readonly string[], passages: readonly Passage[]): Marked[] {
  const cited = citedIn(failures, passages);
  if (cited) return failing([cited], 'The failure quotes this message.');
  const troubled = passages.map(({ message }) => message).filter(troubleWith);
  // A caller waits because its callee does, so the cause of a hang is the last that waits.
  const suspect = troubled.find(({ outcome }) => outcome !== 'pending') ?? troubled.at(-1);
  const reason = suspect && `No check points to a message, but this one ${troubleWith(suspect)}.`;
  return suspect && reason ? [[suspect, { level: 'suspect', reason }]] : [];
}
