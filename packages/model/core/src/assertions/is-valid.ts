import { plural, UsageError, VerificationError } from '@rehearsal/support';
import { needsBodies } from '../messages/beyond-spans';
import { describeRoute } from '../messages/describe-message';
import { Message } from '../messages/message';
import { Recording } from '../trace/recording';
import { formatViolations } from '../validation-error';
import { declaredFor } from '../vocabulary/declared-frames';
import { findTrace, requireWhole, wrongSubject, type Assertion } from './assertion';
import { findItem, messageWith } from './matches-item';

const MOST_SHOWN = 10;

function explain(message: Message): string {
  const { number, operation = 'message', kind, violations, redactor } = message;
  return `#${number} ${describeRoute(message)} ${redactor.data(operation)} ${kind} breaks its contract:\n${formatViolations(violations, redactor)}`;
}

/** A stored or hand-written message may have had a contract, for all that is known. */
function mayHaveContract(message: Message): boolean {
  const { vocabulary } = Recording.of(message);
  const { stream, operation } = message;
  if (vocabulary === undefined || vocabulary.isEmpty) return !stream || message.isOfProcedure;
  if (stream) return declaredFor({ operation }, vocabulary).some(({ role }) => role === stream.to);
  if (message.kind === 'event') return [...vocabulary.brokers].some((broker) => broker.hasSchemaFor(message));
  const { to } = message.answers ?? message;
  return vocabulary.callees.some((callee) => callee.role === to && callee.terms()?.isOpen === false);
}

function messagesOf(subject: unknown): readonly Message[] {
  const trace = findTrace(subject);
  if (trace?.length === 0)
    throw new VerificationError('No messages were recorded, so there is nothing to call valid.');
  if (trace?.messages.every(({ violations }) => violations.length === 0)) requireWhole(trace);
  if (trace) return trace.messages;
  const message = subject instanceof Message ? subject : messageWith(findItem(subject));
  if (message === undefined)
    throw wrongSubject('toBeValid', 'a trace, a message, or the whole body of one', subject);
  return [message];
}

/** Whether a message, a reply's item or every message of a trace keeps to its contract. */
export function isValid(subject: unknown): Assertion {
  const given = findTrace(subject)?.messages ?? [subject];
  if (given.some((one) => one instanceof Message && one.span !== undefined)) throw needsBodies('toBeValid');
  const messages = messagesOf(subject);
  const invalid = messages.filter(({ violations }) => violations.length > 0);
  if (invalid.length === 0 && !messages.some(mayHaveContract)) {
    const which = messages.length === 1 ? 'This message has no' : 'None of these messages has a';
    throw new UsageError(`${which} contract or schema, so there is nothing to be valid against.`);
  }
  const message = (): string => {
    if (invalid.length === 0)
      return `Expected a violation of the contract, but found none in ${plural(messages.length, 'message')}.`;
    const more = invalid.length > MOST_SHOWN ? [`And ${invalid.length - MOST_SHOWN} more.`] : [];
    return [...invalid.slice(0, MOST_SHOWN).map(explain), ...more].join('\n\n');
  };
  return { pass: invalid.length === 0, message, blamed: () => invalid };
}
