import {
  DEFAULT_CONVERSATION,
  HEADER_ITEMS_FIELD,
  isProcedureName,
  storeThrough,
  type Delivery,
  type Headers,
  type Message,
  type Redactor,
  type StoredMessage,
} from '@rehearsal/core';
import { formatValue, fromStorable, getField } from '@rehearsal/support';
import { asPassage, type Passage } from '../gathering/merge-sightings';
import type { Numbered } from '../gathering/numbers';
import type { Fields, MessageView, RawView } from '../report-data';
import { clip, LONGEST_TEXT, showValue } from './clip';

const UNKNOWN = '(unknown)';

type End = 'from' | 'to';

function known(fields: readonly (readonly [string, string | number | undefined])[]): Fields {
  return fields.flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)] as const]));
}

function receiversOf({ kind, to, stream, deliveries = [] }: StoredMessage): string[] {
  const named = [...new Set([to, ...deliveries.map((one) => one.to)])].filter((role) => role !== undefined);
  if (named.length > 0) return named;
  return [kind === 'event' && stream === undefined && deliveries.length === 0 ? '(nobody)' : UNKNOWN];
}

/** @param end The one at which a mock is, if it is `mocked`. */
function mocksOf(stored: StoredMessage, end: End | undefined): string[] {
  const { mocked, deliveries = [] } = stored;
  return [{ mocked, to: end && stored[end] }, ...deliveries].flatMap((one) =>
    one.mocked ? (one.to ?? []) : [],
  );
}

/** A stored frame does not say which of its ends was called. */
function mockedEndOf({ kind, stream }: StoredMessage): End | undefined {
  if (stream !== undefined) return undefined;
  return kind === 'request' ? 'to' : 'from';
}

function rawOf({ raw }: StoredMessage): RawView | undefined {
  if (raw === undefined) return undefined;
  const text = raw.base64?.slice(0, LONGEST_TEXT) ?? clip(raw.text ?? '');
  return { text, isBinary: raw.base64 !== undefined, isRedacted: raw.redacted ?? false };
}

function payloadOf({ body, path, query, [HEADER_ITEMS_FIELD]: headerItems = [] }: StoredMessage): Fields {
  const show = (value: unknown): string | undefined => (value === undefined ? undefined : showValue(value));
  return known([
    ['Path parameters', show(path)],
    ['Query', show(query)],
    ...headerItems.map(({ name, value }) => [`Header block ${name}`, show(value)] as const),
    [body?.name && body.name !== 'body' ? `Body: ${body.name}` : 'Body', show(body?.value)],
  ]);
}

/** Spans have no bodies, and give the code as a note. */
function failureOf({ failed, operation = '', body, note, trailers = {} }: StoredMessage): string | undefined {
  if (!failed || !('grpc-status' in trailers || isProcedureName(operation))) return undefined;
  const code = getField(body?.value, 'code') ?? note;
  return typeof code === 'string' && /^[A-Z_]+$/.test(code) ? code : 'failed';
}

function consumerOf({ to, toService = to ?? UNKNOWN, group }: Delivery): string {
  return group === undefined ? toService : `${toService}, in the group ${group}`;
}

/** @param opener The number of the request that it answers, or whose stream it is in. */
function factsOf(stored: StoredMessage, opener: string | undefined): Fields {
  const { kind, method, url, status, answers, stream, deliveries = [], injected = [] } = stored;
  return known([
    [kind === 'event' ? 'Topic' : 'Request', [method, url].join(' ').trim() || undefined],
    ['Key', stored.key === undefined ? undefined : showValue(stored.key)],
    ['Value', stored.tombstone ? 'none: it is a tombstone' : undefined],
    ['Partition', stored.partition],
    ['Offset', stored.offset],
    ['Status', status],
    ['Failed with', failureOf(stored)],
    ['Answers', answers && `#${opener ?? answers}`],
    ['Stream', typeof stream === 'object' ? 'opened earlier' : stream && `opened by #${opener ?? stream}`],
    ['Sending service', stored.fromService === stored.from ? undefined : stored.fromService],
    ['Receiving service', stored.toService === stored.to ? undefined : stored.toService],
    ['Outcome', stored.outcome],
    ...deliveries.map((one) => [`To ${consumerOf(one)}`, one.outcome] as const),
    ['Injected', injected.join(', ') || undefined],
    ['Note', stored.note],
    ['Conversation', stored.conversation],
  ]);
}

function fieldsOf(headers: Headers = {}): Fields {
  return Object.entries(headers).flatMap(([name, values = []]) =>
    [values].flat().map((value) => [name, String(value)] as const),
  );
}

/** A server-sent event has a name of its own. */
function labelOf({ kind, operation, method, url, stream, headers }: StoredMessage): string {
  const label = operation ?? ([method, url].join(' ').trim() || kind);
  return stream === undefined || headers?.event === undefined ? label : `${label} (${String(headers.event)})`;
}

/** It starts from the stored form, so that a report hides exactly what a trace file does. */
function storedView(stored: StoredMessage, mockedEnd = mockedEndOf(stored), opener?: string): MessageView {
  const { id, time = 0, from = UNKNOWN, fromService, toService, status, body } = stored;
  const kind = stored.stream === undefined ? stored.kind : 'frame';
  const shown = body?.value ?? stored.query ?? stored.path;
  return {
    ...{ kind, id, time, from, fromService, toService, status },
    number: String(id),
    failure: failureOf(stored),
    to: receiversOf(stored),
    label: labelOf(stored),
    conversation: stored.conversation ?? DEFAULT_CONVERSATION,
    outcome: stored.outcome ?? 'delivered',
    injected: stored.injected ?? [],
    mocks: mocksOf(stored, mockedEnd),
    violations: (stored.violations ?? []).map(({ path, message }) =>
      path ? `${path}: ${message}` : message,
    ),
    facts: factsOf(stored, opener),
    headers: fieldsOf(stored.headers),
    trailers: fieldsOf(stored.trailers),
    payload: payloadOf(stored),
    preview: shown === undefined ? '' : formatValue(fromStorable(shown), 100),
    raw: rawOf(stored),
  };
}

export function passageView(
  { message, from, to, mocked }: Passage,
  redactor: Redactor,
  numbers?: ReadonlyMap<Message, Numbered>,
): MessageView {
  const callee = message.isFromCaller ? 'to' : 'from';
  const stored = { ...storeThrough(redactor, message), from, to, mocked };
  const view = storedView(stored, message.stream && callee, numbers?.get(message.opener)?.number);
  return { ...view, ...numbers?.get(message) };
}

export function messageView(message: Message, redactor = message.redactor): MessageView {
  return { ...passageView(asPassage(message), redactor), number: message.number };
}
