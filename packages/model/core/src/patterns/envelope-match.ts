import { getField, isPlainObject, type PlainObject } from '@rehearsal/support';
import { CLOUD_EVENT_HEADERS } from '../messages/cloud-event-headers';
import type { Message } from '../messages/message';
import { compareValues } from './compare-values';
import { matchesPattern, type MessagePattern } from './message-pattern';

const VERSION_HEADERS = CLOUD_EVENT_HEADERS.map(({ version }) => version);

export const ENVELOPE_ADVICE =
  'Leave "data" out: a CloudEvent\'s data is its body, and its type is its operation. Its other attributes are in "raw" or "headers".';

/** Whether a value is written as a structured CloudEvent, though it may lack some attributes. */
export function isEnvelopeLike(value: unknown): value is PlainObject & { type: string } {
  return isPlainObject(value) && value.specversion !== undefined && typeof value.type === 'string';
}

/** Far cheaper than decoding it. */
export function mayHoldEnvelope({ raw, headers }: Message): boolean {
  const isCompressedOrWide = raw[0] === 0x1f || raw[0] === 0x78 || raw.subarray(0, 4).includes(0);
  return isCompressedOrWide || headers['content-encoding'] !== undefined || raw.includes('"specversion"');
}

/** A file keeps the envelope only as its text. */
function storedEnvelope(text: string | undefined): unknown {
  try {
    return text?.includes('"specversion"') ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function mayBeCloudEvent(message: Message | undefined): boolean {
  if (message === undefined) return false;
  return VERSION_HEADERS.some((name) => message.headers[name] !== undefined) || mayHoldEnvelope(message);
}

function envelopeOf(message: Message): unknown {
  const { headers } = message;
  const version = VERSION_HEADERS.find((name) => headers[name] !== undefined);
  const { envelope, text, body } = message.peek();
  const whole = envelope?.whole.value ?? storedEnvelope(text);
  if (isEnvelopeLike(whole)) return { ...whole, data: whole.data ?? body?.value };
  // These never were in the body, so an `id` in a pattern is the data's.
  return version && { type: headers[version.replace('specversion', 'type')], data: body?.value };
}

/** A test that was written for the data may throw on anything else. */
export function fitsBody(expected: unknown, value: unknown): boolean {
  try {
    return compareValues(expected, value);
  } catch {
    return false;
  }
}

function fitsAsEnvelope(pattern: MessagePattern, message: Message): boolean {
  const { body, answers, ...head } = pattern;
  const request = isPlainObject(answers) ? message.answers : undefined;
  const isRequestEnvelope = request !== undefined && fitsAsEnvelope(answers as MessagePattern, request);
  // The kind is implied by `answers`, so that stays.
  const rest = answers === undefined ? head : { ...head, answers: isRequestEnvelope ? {} : answers };
  if (!matchesPattern(rest, message)) return false;
  if (body === undefined) return isRequestEnvelope;
  const envelope = envelopeOf(message);
  // A test for what the data lacks holds of any envelope, as it does of an empty object.
  if (envelope !== undefined && fitsBody(body, envelope) && !fitsBody(body, {})) return true;
  return isRequestEnvelope && fitsBody(body, message.body);
}

/** The CloudEvents that the pattern misses only because it speaks of their envelopes. */
export function matchedAsEnvelopes(pattern: MessagePattern, messages: readonly Message[]): Message[] {
  if ((pattern.body ?? getField(pattern.answers, 'body')) === undefined) return [];
  return messages
    .filter((message) => mayBeCloudEvent(message) || mayBeCloudEvent(message.answers))
    .filter((message) => fitsAsEnvelope(pattern, message) && !matchesPattern(pattern, message));
}
