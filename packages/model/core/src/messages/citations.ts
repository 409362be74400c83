import { plural, VerificationError } from '@rehearsal/support';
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

/** The messages that an error, its causes or a problem speak of. */
export function citedBy(subject: unknown): Message[] {
  const cited: Message[] = [];
  for (let link = subject, depth = 0; link && typeof link === 'object' && depth < MOST_CAUSES; depth++) {
    cited.push(...((Reflect.get(link, CITED) ?? []) as Message[]));
    link = (link as Error).cause;
  }
  return cited;
}

/** Says which messages an error speaks of, for the report to mark, and returns it. */
export function citing<Subject>(error: Subject, messages: Cited): Subject {
  if (typeof error !== 'object' || error === null) return error;
  const value = [messages]
    .flat()
    .filter((message) => message !== undefined)
    .slice(0, MOST_CITED);
  Reflect.defineProperty(error, CITED, { value, configurable: true });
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
