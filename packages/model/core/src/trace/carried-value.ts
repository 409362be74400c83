import type { Message } from '../messages/message';
import { Recording } from './recording';

/** For the request or the reply of a side that streams: the values of its frames so far. Otherwise undefined. */
export function streamedValues(message: Message): unknown[] | undefined {
  const { opener, kind, isFromCaller } = message;
  if (!message.isOfProcedure || kind === 'event' || message.span !== undefined) return undefined;
  if (message.body !== undefined || message.violations.length > 0) return undefined;
  const { messages } = Recording.of(message);
  const values: unknown[] = [];
  for (let at = messages[opener.id - 1] === opener ? opener.id : 0; at < messages.length; at++) {
    const later = messages[at] as Message;
    if (later.answers === opener) break;
    if (later.stream === opener && later.isFromCaller === isFromCaller) values.push(later.body?.value);
  }
  return values;
}

/** The value of its body, or of the frames that take the place of one. */
export function carriedValue(message: Message): unknown {
  return streamedValues(message) ?? message.body?.value;
}
