import { isBrokerEvent, plainValue, receiversOf, type Message } from '@rehearsal/core';
import { differencesBetween } from '../values/differences';
import type { FieldTest } from '../values/field-paths';
import { outlineOf, type OutlineRules } from '../values/outline';
import { isLost } from './is-lost';
import { idsInPath, templateOf } from './step-templates';

/** The names that generated ids usually go by. */
export const isUsualId: FieldTest = (names) =>
  /^@?(id|uuid|traceparent)s?$|[a-z\d](Id|ID)s?$|[_-]ids?$/.test(names.at(-1) ?? '');

/** Who sent what to whom, without the payload. */
export function labelOf(message: Message): string {
  const { kind, from, answers, stream, headers } = message;
  const { method, url } = stream ?? message;
  // Which consumers an event found is part of its content; a reply is a reply, fault or not.
  const to = isBrokerEvent(message) ? undefined : message.to;
  const form = stream ? ['frame', headers.event] : answers ? 'reply' : kind;
  return JSON.stringify([form, from, to, templateOf(message) ?? `${method} ${url}`]);
}

/** A record's key stands under `key.id` if it may be generated: it is bytes, has a digit, or is an id of the body. */
function keyOf({ key, body }: Message): unknown {
  if (Buffer.isBuffer(key)) return { id: key.toString('hex') };
  if (typeof key === 'number' || typeof key === 'bigint') return { id: String(key) };
  if (typeof key !== 'string') return key;
  const isId =
    /\d/.test(key) || outlineOf(plainValue(body), { isId: isUsualId }).ids.some(({ id }) => id === key);
  return isId ? { id: key } : key;
}

/** Its parameters, its key and its body. Where no contract names the ids in its path, they stand under `path.id`. */
export function payloadOf(message: Message): object {
  const { query, body, opener } = message;
  const id = opener === message ? idsInPath(message) : [];
  // An answer goes to an address of its asker's choosing.
  const path = message.answers ? {} : message.path;
  const key = message.key === undefined ? undefined : { key: keyOf(message) };
  return plainValue({ path: id.length > 0 ? { id } : path, query, ...key, body }) as object;
}

/** All of a message that should recur from one execution to the next. Headers, with their dates, do not. */
export function contentOf(message: Message): Record<string, unknown> {
  const { kind, fromService, toService, status, answers } = message;
  const receivers = isBrokerEvent(message) ? receiversOf(message).sort() : toService;
  return {
    label: labelOf(message),
    kind,
    fromService,
    receivers,
    status,
    lost: isLost(message) || undefined,
    ...payloadOf(message),
    answers: answers && contentOf(answers),
  };
}

/** The paths at which two messages differ, whatever the requests that they answer. */
export function differingFields(one: Message, other: Message, rules: OutlineRules): string[] {
  const outline = (message: Message): unknown =>
    outlineOf({ ...contentOf(message), answers: undefined }, rules).value;
  return differencesBetween(outline(one), outline(other)).map(({ path }) => path);
}
