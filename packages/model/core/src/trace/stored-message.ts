import { fromStorable, REDACTED, toStorable } from '@rehearsal/support';
import { writeXml } from '@rehearsal/xml';
import { printableOperation } from '../messages/describe-message';
import { HEADER_ITEMS_FIELD } from '../messages/header-items-field';
import { Item } from '../messages/item';
import type { Message, MessageRecord } from '../messages/message';
import type { Content, Headers } from '../messages/message-parts';
import { TOMBSTONE } from '../messages/record-parts';
import { UNKNOWN_KEY } from '../messages/unknown-key';
import { unreadPartOf } from '../messages/unread';
import type { Redactor } from '../secrets/redactor';
import type { Violation } from '../violation';
import { isUnsearchable, storeBytes, WITHHELD, withoutValues, type StoredBytes } from './stored-bytes';

interface StoredItem {
  readonly name: string;
  readonly namespace?: string | undefined;
  readonly value: unknown;
  readonly xml?: string | undefined;
}

/** The stream of a frame, where the request that opened it is no line of the file. */
export interface OutsideStream {
  /** Tells it from the file's other such streams. */
  readonly key?: number;
  /** With its first frame alone. */
  readonly request?: StoredMessage | undefined;
}

/** One line of a trace file. */
export interface StoredMessage extends Omit<
  MessageRecord,
  'answers' | 'stream' | 'raw' | 'rawKey' | 'content'
> {
  readonly id: number;
  readonly answers?: number | undefined;
  /** On a frame: the id of the request that opened its stream. */
  readonly stream?: number | OutsideStream | undefined;
  readonly failed?: boolean | undefined;
  readonly tombstone?: boolean | undefined;
  readonly unread?: Content['unread'];
  readonly route?: string | undefined;
  readonly otherNames?: readonly string[] | undefined;
  readonly body?: StoredItem | undefined;
  readonly [HEADER_ITEMS_FIELD]?: readonly StoredItem[] | undefined;
  readonly path?: unknown;
  readonly query?: unknown;
  readonly violations?: readonly Violation[] | undefined;
  readonly correlationIds?: readonly string[] | undefined;
  readonly raw?: StoredBytes | undefined;
  /** Of a request's hidden values, by their paths. They show only whether two requests of one file differed there. */
  readonly digests?: Readonly<Record<string, string>> | undefined;
}

/** What a file says about the redaction of a message. */
interface Redaction extends Pick<StoredMessage, 'digests'> {
  /** Whether the markers in its body are ours, rather than text that it came with. */
  readonly isBodyRedacted: boolean;
}

interface LoadedContent extends Content {
  readonly redaction?: Redaction;
}

/** Undefined for a message that never was in a file, and so has all of its values. */
export function storedAs(message: Message): Redaction | undefined {
  return (message.content as LoadedContent).redaction;
}

function unlessEmpty<Value extends object>(value: Value | undefined): Value | undefined {
  return value === undefined || Object.keys(value).length === 0 ? undefined : value;
}

function storeItem(item: Item, redactor: Redactor, hidden: Set<string>): StoredItem {
  return {
    name: item.name,
    namespace: item.namespace || undefined,
    value: toStorable(redactor.value(item.value, item.name, hidden)),
    xml: item.element && withoutValues(writeXml(redactor.xml(item.element)), hidden),
  };
}

function storeRaw(message: Message, redactor: Redactor, hidden: Set<string>): StoredBytes | undefined {
  if (message.raw.length === 0) return undefined;
  const bytes = storeBytes(message, redactor, hidden);
  return storedAs(message)?.isBodyRedacted ? { ...bytes, redacted: true } : bytes;
}

/** A path parameter is hidden in its own URL however short it is. */
function storeUrl(url: string, redactor: Redactor, pathSecrets: ReadonlySet<string>): string {
  const written = [...pathSecrets].flatMap((secret) => [secret, encodeURIComponent(secret)]);
  const hideStep = (step: string): string =>
    written.some((secret) => step.startsWith(secret)) ? REDACTED : step;
  return redactor.data(url.replace(/^[^?]*/, (path) => path.replace(/[^/]+/g, hideStep)));
}

/** The message as JSON data, with its secrets redacted. */
export function toStoredMessage(message: Message): StoredMessage {
  return storeThrough(message.redactor, message);
}

/** The same, by a redactor that knows more than the message's own. */
export function storeThrough(redactor: Redactor, message: Message): StoredMessage {
  const { id, time, kind, from, fromService, method, status, outcome, content, note, url } = message;
  const { to, toService } = message.toRecord();
  const [operation, conversation] = [
    printableOperation(message, redactor),
    redactor.id(message.conversation),
  ];
  const hidden = new Set<string>();
  const isWithheld = isUnsearchable(message);
  // In a message that breaks its contract, the bytes that could not be read may be those of a secret field.
  const ofBody = message.violations.length > 0 ? redactor.alsoHiding([UNKNOWN_KEY]) : redactor;
  const body = isWithheld ? undefined : content.body && storeItem(content.body, ofBody.below('body'), hidden);
  const headerItems = message.headerItems.map((item) =>
    storeItem(item, redactor.below(HEADER_ITEMS_FIELD), hidden),
  );
  const otherNames = [...new Set(message.otherNames)].filter(
    (name) => name !== url && name !== message.operation,
  );
  const pathSecrets = new Set<string>();
  const path = toStorable(redactor.value(unlessEmpty(content.path), 'path', pathSecrets));
  return {
    ...{ id, time, kind, from, to, fromService, toService, operation, conversation, method, status, outcome },
    url: url && storeUrl(url, redactor, pathSecrets),
    key: toStorable(redactor.value(message.key, 'key')),
    partition: message.partition,
    offset: message.offset,
    transaction: message.uncommitted && { state: message.uncommitted },
    tombstone: message.isTombstone || undefined,
    note: note && redactor.text(note),
    answers: message.answers?.id,
    stream: message.isOfEarlierStream ? {} : message.stream?.id,
    failed: message.failed || undefined,
    unread: unreadPartOf(message) ?? (isWithheld ? 'body' : undefined),
    route: content.route && redactor.data(content.route),
    otherNames: unlessEmpty(otherNames.map((name) => redactor.data(name))),
    injected: unlessEmpty(message.injected),
    deliveries: unlessEmpty(message.deliveries),
    meantFor: unlessEmpty(message.meantFor),
    releasedAt: message.releasedAt,
    mocked: message.mocked || undefined,
    span: message.span,
    headers: redactor.value(unlessEmpty(message.headers), 'headers') as Headers | undefined,
    trailers: redactor.value(unlessEmpty(message.trailers), 'trailers') as Headers | undefined,
    path,
    query: toStorable(redactor.value(unlessEmpty(content.query), 'query')),
    [HEADER_ITEMS_FIELD]: unlessEmpty(headerItems),
    body,
    violations: unlessEmpty(redactor.violations(message.violations)),
    correlationIds: unlessEmpty(message.correlationIds.map((one) => redactor.id(one))),
    raw: isWithheld ? WITHHELD : storeRaw(message, redactor, hidden),
  };
}

function restoreItem({ name, namespace = '', value, xml }: StoredItem): Item {
  return Item.fromStored(name, namespace, fromStorable(value), xml);
}

/** Without its links to other messages, which only the whole file can give. */
export function fromStoredMessage(stored: StoredMessage): MessageRecord {
  const {
    body,
    [HEADER_ITEMS_FIELD]: headerItems,
    path,
    query,
    violations,
    correlationIds,
    raw,
    failed,
    route,
    otherNames,
    unread,
    digests,
    tombstone,
    ...fields
  } = stored;
  const content: LoadedContent = {
    redaction: { isBodyRedacted: raw === undefined || raw.redacted === true, digests },
    failed,
    route,
    otherNames,
    unread,
    body: body && restoreItem(body),
    headerItems: headerItems?.map(restoreItem),
    path: fromStorable(path) as Content['path'],
    query: fromStorable(query) as Content['query'],
    violations,
    correlationIds,
    text: raw?.text,
  };
  const bytes =
    raw && (raw.base64 === undefined ? Buffer.from(raw.text ?? '') : Buffer.from(raw.base64, 'base64'));
  // After a leading spread, V8 would give each record a shape of its own, and every reader would be slow.
  const record = {
    raw: tombstone ? TOMBSTONE : bytes,
    ...fields,
    answers: undefined,
    stream: undefined,
    content,
  };
  if (record.key !== undefined) record.key = fromStorable(record.key);
  return record;
}
