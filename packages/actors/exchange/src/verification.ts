import { plural, VerificationError } from '@rehearsal/support';

const MOST_SHOWN = 20;

/** Throws all the problems together, if there are any. */
export function verifyNone(subject: string, problems: readonly string[]): void {
  if (problems.length === 0) return;
  const more = problems.length > MOST_SHOWN ? [`And ${problems.length - MOST_SHOWN} more.`] : [];
  const headline = `${subject} has ${plural(problems.length, 'problem')}.`;
  throw new VerificationError([headline, ...problems.slice(0, MOST_SHOWN), ...more].join('\n\n'));
}
