import type { Message } from './message';
import type { Content } from './message-parts';

function unreadIn(
  { unread, violations = [], body, problem, operation }: Content,
  message: Message,
): Content['unread'] {
  if (unread !== undefined || message.raw.length === 0) return unread;
  if (!violations.some(({ path }) => path === '' || path === 'body')) return undefined;
  // Bytes stand in for a body that could not be decompressed.
  if (body !== undefined && !(problem !== undefined && Buffer.isBuffer(body.value))) return undefined;
  const isCall = message.kind === 'request' && Boolean(message.method);
  return isCall && (operation ?? message.operation) === undefined ? 'operation' : 'body';
}

/** What of a message is not known, since its bytes could not be read. `operation` includes the body. */
export function unreadPartOf(message: Message): Content['unread'] {
  const mayBeUnread = message.violations.length > 0 || message.isMarkedUnread;
  return mayBeUnread ? unreadIn(message.peek(), message) : undefined;
}
