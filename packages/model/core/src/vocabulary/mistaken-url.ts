import type { Message } from '../messages/message';
import { matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import { fitTemplate, matchesOperation, withBracedHoles } from '../patterns/path-template';
import { textOf, type Knowledge } from './inquiry';
import { nearRoute } from './near-route';
import { slipFor } from './slip';
import { isTopicFilter } from './unknown-operation';

interface UrlParts {
  readonly path: string;
  readonly query: string;
}

function partsOf(url: string): UrlParts {
  const [path = '', ...query] = url.replace(/^https?:\/\/[^/]*/, '').split('?');
  const parameters = new URLSearchParams(query.join('?'));
  parameters.sort();
  return { path: path.replace(/^\/?/, '/'), query: parameters.toString() };
}

/** Whether `given` is the call's but for its origin, its base path or its query, or is a template or a slip for it. */
function meansCall(given: UrlParts, call: Message): boolean {
  const own = partsOf(call.url ?? '');
  if (given.query !== '' && given.query !== own.query) return false;
  const [name, called] = [withBracedHoles(`${call.method} ${given.path}`), `${call.method} ${own.path}`];
  return (
    matchesOperation(name, call) ||
    fitTemplate(name, called) !== undefined ||
    nearRoute(name, [called, call.route ?? call.template ?? '']) !== undefined
  );
}

function meansEvent(url: string, { url: topic = '' }: Message): boolean {
  return isTopicFilter(url) || fitTemplate(url, topic) !== undefined || slipFor(url, [topic]) !== undefined;
}

/** A `url` is compared as it is. This tells of one that alone keeps a pattern from the message that it means. */
export function mistakenUrl({ url, ...others }: MessagePattern, { seen }: Knowledge): string | undefined {
  const given = textOf(url);
  if (given === undefined || seen.some((message) => message.url === given)) return undefined;
  const parts = partsOf(given);
  const meant = seen.find(
    (message) =>
      message.url !== undefined &&
      matchesPattern(others, message) &&
      (message.kind === 'event' ? meansEvent(given, message) : meansCall(parts, message)),
  );
  return (
    meant &&
    `a url must be whole and exact, and the nearest here is "${meant.url}". Write operation: "${meant.template}", or a regular expression.`
  );
}
