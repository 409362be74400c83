import { types } from 'node:util';
import { plural, VerificationError } from '@rehearsal/support';
import { observations, observe, type ErrorCited } from '../observations';
import type { Message } from './message';

// The key is the same in every copy of this module, since a test may reset jest's modules. The field is hidden, so
// that a test runner neither prints the messages with an error nor sends them to another process.
const CITED = Symbol.for('choreo-rehearsal.cited');

const MOST_CITED = 200;
const MOST_CAUSES = 10;
const MOST_SHOWN = 20;

/** One paragraph of a failure, which `String` gives. Plain text speaks of no message. */
export type Problem = string | { readonly text: string; toString(): string };

type Cited = Message | undefined | readonly (Message | undefined)[];

function citedWithin(subject: unknown, depth: number): Message[] {
  if (typeof subject !== 'object' || subject === null || depth > MOST_CAUSES) return [];
  const { cause, errors } = subject as Partial<AggregateError>;
  const inner: unknown[] = [cause, ...(Array.isArray(errors) && depth < 2 ? (errors as unknown[]) : [])];
  const own = (Reflect.get(subject, CITED) ?? []) as Message[];
  return [...own, ...inner.flatMap((error) => citedWithin(error, depth + 1))];
}

/** The messages that a problem, an error or its causes speak of. */
export function citedBy(subject: unknown): Message[] {
  return citedWithin(subject, 0);
}

/** Says which messages an error speaks of, for the report to mark, and returns it. */
export function citing<Subject>(error: Subject, messages: Cited): Subject {
  if (typeof error !== 'object' || error === null) return error;
  const value = [messages]
    .flat()
    .filter((message) => message !== undefined)
    .slice(0, MOST_CITED);
  Reflect.defineProperty(error, CITED, { value, configurable: true });
  if (observations.hasSubscribers && types.isNativeError(error))
    observe<ErrorCited>({ kind: 'error', error });
  return error;
}

export function problemWith(messages: Cited, text: string): Problem {
  return citing({ text, toString: () => text }, messages);
}

/** Throws all the problems together, if there are any. */
export function verifyNone(subject: string, problems: readonly Problem[]): void {
  if (problems.length === 0) return;
  const shown = problems.slice(0, MOST_SHOWN);
  const more = problems.length > MOST_SHOWN ? [`And ${problems.length - MOST_SHOWN} more.`] : [];
  const headline = `${subject} has ${plural(problems.length, 'problem')}.`;
  throw citing(new VerificationError([headline, ...shown, ...more].join('\n\n')), shown.flatMap(citedBy));
}
