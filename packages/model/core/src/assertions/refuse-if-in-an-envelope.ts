import { VerificationError } from '@rehearsal/support';
import { citing } from '../messages/citations';
import type { Message } from '../messages/message';
import {
  ENVELOPE_ADVICE,
  fitsBody,
  isEnvelopeLike,
  matchedAsEnvelopes,
  mayHoldEnvelope,
} from '../patterns/envelope-match';
import { formatMessages } from '../patterns/explain';
import { matchesPattern, type MessagePattern } from '../patterns/message-pattern';

function dataIn({ data, data_base64: encoded }: Readonly<Record<string, unknown>>): unknown {
  if (typeof encoded !== 'string') return data;
  const bytes = Buffer.from(encoded, 'base64');
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return bytes;
  }
}

/** Whether its body is a batch, or an envelope that lacks an attribute, with an event that the pattern means. */
function holdsMatch({ operation, body, ...head }: MessagePattern, message: Message): boolean {
  if (message.stream || (message.kind !== 'request' && message.kind !== 'event')) return false;
  if (!mayHoldEnvelope(message) || !matchesPattern(head, message)) return false;
  const isCarrier = operation === undefined || matchesPattern({ ...head, operation }, message);
  return [message.peek().body?.value]
    .flat()
    .filter(isEnvelopeLike)
    .some((event) => {
      // A test such as (name) => name !== 'a' would find one of two names to its liking.
      const isNamed = isCarrier || (typeof operation !== 'function' && fitsBody(operation, event.type));
      return isNamed && (body === undefined || fitsBody(body, dataIn(event)));
    });
}

function refuse(messages: readonly Message[], problem: string, advice: string): void {
  if (messages.length > 0)
    throw citing(new VerificationError(`${problem}\n${formatMessages(messages)}\n${advice}`), messages);
}

/** Throws if the pattern misses a CloudEvent only by speaking of its envelope, or because it was not read as one. */
export function refuseIfInAnEnvelope(messages: readonly Message[], pattern: MessagePattern): void {
  refuse(
    matchedAsEnvelopes(pattern, messages),
    'The pattern matches the envelope of these CloudEvents, though not their body:',
    ENVELOPE_ADVICE,
  );
  if ((pattern.operation ?? pattern.body) === undefined) return;
  refuse(
    messages.filter((message) => holdsMatch(pattern, message) && !matchesPattern(pattern, message)),
    'A CloudEvent in these bodies matches:',
    'A batch is one message, whose body lists the envelopes. An envelope with no id or no source is a plain body.',
  );
}
