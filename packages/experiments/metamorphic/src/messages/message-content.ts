import { plainValue, receiversOf, type Message } from '@rehearsal/core';
import type { FieldTest } from '../values/field-paths';
import { isLost } from './is-lost';
import { idsInPath, templateOf } from './step-templates';

/** The names that generated ids usually go by. */
export const isUsualId: FieldTest = (names) =>
  /^@?(id|uuid|traceparent)s?$|[a-z\d](Id|ID)s?$|[_-]ids?$/.test(names.at(-1) ?? '');

/** Who sent what to whom, without the payload. */
export function labelOf(message: Message): string {
  const { kind, from, method, url, answers } = message;
  // Which consumers an event found is part of its content; a reply is a reply, fault or not.
  const to = kind === 'event' ? undefined : message.to;
  return JSON.stringify([answers ? 'reply' : kind, from, to, templateOf(message) ?? `${method} ${url}`]);
}

/** Its parameters and its body. Where no contract names the ids in its path, they stand under `path.id`. */
export function payloadOf(message: Message): object {
  const { query, body, answers } = message;
  const id = answers ? [] : idsInPath(message);
  return plainValue({ path: id.length > 0 ? { id } : message.path, query, body }) as object;
}

/** All of a message that should recur from one execution to the next. Headers, with their dates, do not. */
export function contentOf(message: Message): Record<string, unknown> {
  const { kind, fromService, toService, status, answers } = message;
  const receivers = kind === 'event' ? receiversOf(message).sort() : toService;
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

function isSoap({ headers }: Message): boolean {
  return 'soapaction' in headers || /soap\+xml|xop\+xml/i.test(String(headers['content-type']));
}

/** What a client takes to send this again: the body, or for REST `{ path, query, body }`. */
export function inputOf(message: Message): unknown {
  const { kind, method, path, query, body } = message;
  if (kind === 'event' || method === undefined || isSoap(message)) return body?.value;
  const parameters = Object.entries({ path, query }).filter(([, fields]) => Object.keys(fields).length > 0);
  return { ...Object.fromEntries(parameters), ...(body?.value !== undefined && { body: body.value }) };
}
