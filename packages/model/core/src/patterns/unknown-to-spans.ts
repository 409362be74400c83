import { isPlainObject, UsageError } from '@rehearsal/support';
import { needsBodies, NO_ROUTING_KEY } from '../messages/beyond-spans';
import { HEADER_ITEMS_FIELD } from '../messages/header-items-field';
import type { Message } from '../messages/message';
import { RECORD_FIELDS } from './record-match';

const NEVER_KNOWN = ['body', HEADER_ITEMS_FIELD, 'trailers', 'violations'];

/** Throws if the pattern, or one for a request within it, asks what no span tells. */
export function refuseBodyPattern(pattern: object, owner = 'A pattern'): void {
  for (const [field, expected] of Object.entries(pattern)) {
    if (NEVER_KNOWN.includes(field)) throw needsBodies(`${owner} with "${field}"`);
    if ((field === 'answers' || field === 'stream') && isPlainObject(expected))
      refuseBodyPattern(expected, owner);
  }
}

/** The query parameters whose values an SDK has replaced. That of .NET does so with all of them. */
function withheldIn(url = ''): string[] {
  return [...url.matchAll(/[?&]([^=&?]+)=redacted(?=&|$)/gi)].map(([, name = '']) => name);
}

/** Makes the refusal, if the spans of a message cannot say whether this field of a pattern holds. */
export function unknownToSpans(
  field: string,
  expected: unknown,
  message: Message,
): (() => UsageError) | undefined {
  if (NEVER_KNOWN.includes(field)) return () => needsBodies(`A pattern with "${field}"`);
  const unrecorded = (what: string) => (): UsageError =>
    new UsageError(
      `The spans of this message did not record its ${what}, so it may or may not match:\n  ${message.toString()}\n\n` +
        'Have the service record that, or narrow the pattern so that it leaves the message out.',
    );
  if (field === 'url' || field === 'query') {
    if (message.kind === 'request' && message.url === undefined) return unrecorded(field);
    if (field === 'url' && message.operation?.endsWith(NO_ROUTING_KEY)) return unrecorded('routing key');
    const withheld = withheldIn(message.url).find((name) =>
      field === 'query' && isPlainObject(expected)
        ? expected[name] !== undefined
        : field === 'query' ||
          (expected instanceof RegExp ? expected.source : String(expected)).includes(`${name}=`),
    );
    return withheld === undefined ? undefined : unrecorded(`query parameter "${withheld}"`);
  }
  if (
    RECORD_FIELDS.some((name) => name === field) &&
    message.kind === 'event' &&
    Reflect.get(message, field) === undefined
  )
    return unrecorded(field);
  if (field !== 'headers') return undefined;
  if (!isPlainObject(expected)) return unrecorded('headers in full');
  const name = Object.keys(expected).find((one) => message.headers[one] === undefined);
  return name === undefined ? undefined : unrecorded(`header "${name}"`);
}
