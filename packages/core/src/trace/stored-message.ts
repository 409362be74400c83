import { isUtf8 } from 'node:buffer';
import type { Violation } from '../errors/validation-error';
import { Item } from '../messages/item';
import type { Message } from '../messages/message';
import type { Content, Headers, MessageRecord } from '../messages/message-parts';
import { fromStorable, toStorable } from '../values/storable';
import type { Redactor } from '../secrets/redactor';

interface StoredItem {
  readonly name: string;
  readonly namespace?: string | undefined;
  readonly value: unknown;
  readonly xml?: string | undefined;
}

interface StoredBytes {
  readonly text?: string;
  readonly base64?: string;
  /** The bytes held a secret, so this is their decoded text without it. */
  readonly redacted?: true;
}

/** One line of a trace file. */
export interface StoredMessage extends Omit<MessageRecord, 'answers' | 'raw' | 'content'> {
  readonly id: number;
  readonly answers?: number | undefined;
  readonly failed?: boolean | undefined;
  readonly route?: string | undefined;
  readonly body?: StoredItem | undefined;
  readonly soapHeaders?: readonly StoredItem[] | undefined;
  readonly path?: unknown;
  readonly query?: unknown;
  readonly violations?: readonly Violation[] | undefined;
  readonly correlationIds?: readonly string[] | undefined;
  readonly raw?: StoredBytes | undefined;
}

function unlessEmpty<Value extends object>(value: Value | undefined): Value | undefined {
  return value === undefined || Object.keys(value).length === 0 ? undefined : value;
}

function storeItem(item: Item, redactor: Redactor, hidden: Set<string>): StoredItem {
  return {
    name: item.name,
    namespace: item.namespace || undefined,
    value: toStorable(redactor.value(item.value, item.name, hidden)),
    xml: item.element && redactor.text(item.toXml(), hidden),
  };
}

function storeBytes({ raw, content, redactor }: Message, hidden: Set<string>): StoredBytes | undefined {
  if (raw.length === 0) return undefined;
  const text = content.text ?? raw.toString(isUtf8(raw) ? 'utf8' : 'latin1');
  const redacted = redactor.text(text, hidden);
  if (redacted !== text) return { text: redacted, redacted: true };
  // The decoded content held a secret that the text does not show, so the bytes hide it in some encoding.
  if (hidden.size > 0) return { text: '', redacted: true };
  return isUtf8(raw) ? { text: raw.toString() } : { base64: raw.toString('base64') };
}

/** The message as JSON data, with its secrets redacted. */
export function toStoredMessage(message: Message): StoredMessage {
  const { id, time, kind, from, fromService, operation, conversation, method, status, outcome } = message;
  const { redactor, content, note } = message;
  const { to, toService } = message.toRecord();
  const hidden = new Set<string>();
  const body = content.body && storeItem(content.body, redactor.below('body'), hidden);
  const soapHeaders = content.soapHeaders?.map((item) =>
    storeItem(item, redactor.below('soapHeaders'), hidden),
  );
  const pathSecrets = new Set<string>();
  const path = toStorable(redactor.value(unlessEmpty(content.path), 'path', pathSecrets));
  const url = message.url
    ?.split('/')
    .map((segment) =>
      [...pathSecrets].some((secret) => segment.startsWith(encodeURIComponent(secret)))
        ? '[redacted]'
        : segment,
    )
    .join('/');
  return {
    ...{ id, time, kind, from, to, fromService, toService, operation, conversation, method, status, outcome },
    url: url && redactor.text(url),
    note: note && redactor.text(note),
    answers: message.answers?.id,
    failed: message.failed || undefined,
    route: content.route,
    injected: unlessEmpty(message.injected),
    deliveries: unlessEmpty(message.deliveries),
    mocked: message.mocked || undefined,
    headers: redactor.value(unlessEmpty(message.headers), 'headers') as Headers | undefined,
    path,
    query: toStorable(redactor.value(unlessEmpty(content.query), 'query')),
    soapHeaders: unlessEmpty(soapHeaders),
    body,
    violations: unlessEmpty(redactor.violations(message.violations)),
    correlationIds: unlessEmpty(message.correlationIds),
    raw: storeBytes(message, hidden),
  };
}

function restoreItem({ name, namespace = '', value, xml }: StoredItem): Item {
  return Item.fromStored(name, namespace, fromStorable(value), xml);
}

export function fromStoredMessage(stored: StoredMessage, answers: Message | undefined): MessageRecord {
  const { body, soapHeaders, path, query, violations, correlationIds, raw, failed, route, ...fields } =
    stored;
  const content: Content = {
    failed,
    route,
    body: body && restoreItem(body),
    soapHeaders: soapHeaders?.map(restoreItem),
    path: fromStorable(path) as Content['path'],
    query: fromStorable(query) as Content['query'],
    violations,
    correlationIds,
    text: raw?.text,
  };
  const bytes =
    raw && (raw.base64 === undefined ? Buffer.from(raw.text ?? '') : Buffer.from(raw.base64, 'base64'));
  return { ...fields, answers, raw: bytes, content };
}
