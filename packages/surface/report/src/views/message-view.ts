import { DEFAULT_CONVERSATION, storeThrough, type Redactor, type StoredMessage } from '@rehearsal/core';
import { formatValue, fromStorable } from '@rehearsal/support';
import type { Passage } from '../gathering/merge-sightings';
import type { Fields, MessageView, RawView } from '../report-data';
import { clip, LONGEST_TEXT, showValue } from './clip';

const UNKNOWN = '(unknown)';

function known(fields: readonly (readonly [string, string | number | undefined])[]): Fields {
  return fields.flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)] as const]));
}

function receiversOf({ kind, to, deliveries = [] }: StoredMessage): string[] {
  const named = [...new Set([to, ...deliveries.map((one) => one.to)])].filter((role) => role !== undefined);
  if (named.length > 0) return named;
  return [kind === 'event' && deliveries.length === 0 ? '(nobody)' : UNKNOWN];
}

function mocksOf({ kind, from, to, mocked, deliveries = [] }: StoredMessage): string[] {
  const ends = [{ mocked, to: kind === 'request' ? to : from }, ...deliveries];
  return ends.flatMap((end) => (end.mocked ? (end.to ?? []) : []));
}

function rawOf({ raw }: StoredMessage): RawView | undefined {
  if (raw === undefined) return undefined;
  const text = raw.base64?.slice(0, LONGEST_TEXT) ?? clip(raw.text ?? '');
  return { text, isBinary: raw.base64 !== undefined, isRedacted: raw.redacted ?? false };
}

function payloadOf({ body, path, query, soapHeaders = [] }: StoredMessage): Fields {
  const show = (value: unknown): string | undefined => (value === undefined ? undefined : showValue(value));
  return known([
    ['Path parameters', show(path)],
    ['Query', show(query)],
    ...soapHeaders.map(({ name, value }) => [`SOAP header ${name}`, show(value)] as const),
    [body?.name && body.name !== 'body' ? `Body: ${body.name}` : 'Body', show(body?.value)],
  ]);
}

function factsOf(stored: StoredMessage): Fields {
  const { method, url, status, answers, deliveries = [], injected = [] } = stored;
  return known([
    [method === undefined ? 'Topic' : 'Request', method === undefined ? url : `${method} ${url ?? ''}`],
    ['Status', status],
    ['Answers', answers && `#${answers}`],
    ['Sending service', stored.fromService === stored.from ? undefined : stored.fromService],
    ['Receiving service', stored.toService === stored.to ? undefined : stored.toService],
    ['Outcome', stored.outcome],
    ...deliveries.map((one) => [`To ${one.toService ?? one.to ?? UNKNOWN}`, one.outcome] as const),
    ['Injected', injected.join(', ') || undefined],
    ['Note', stored.note],
    ['Conversation', stored.conversation],
  ]);
}

/** It starts from the stored form, so that a report hides exactly what a trace file does. */
export function messageView(stored: StoredMessage): MessageView {
  const { kind, id, time = 0, from = UNKNOWN, fromService, toService, status, body, method, url } = stored;
  const shown = body?.value ?? stored.query ?? stored.path;
  return {
    ...{ kind, id, time, from, fromService, toService, status },
    to: receiversOf(stored),
    label: stored.operation ?? ([method, url].join(' ').trim() || kind),
    conversation: stored.conversation ?? DEFAULT_CONVERSATION,
    outcome: stored.outcome ?? 'delivered',
    injected: stored.injected ?? [],
    mocks: mocksOf(stored),
    violations: (stored.violations ?? []).map(({ path, message }) =>
      path ? `${path}: ${message}` : message,
    ),
    facts: factsOf(stored),
    headers: Object.entries(stored.headers ?? {}).flatMap(([name, values = []]) =>
      [values].flat().map((value) => [name, String(value)] as const),
    ),
    payload: payloadOf(stored),
    preview: shown === undefined ? '' : formatValue(fromStorable(shown), 100),
    raw: rawOf(stored),
  };
}

export function passageView({ message, from, to, mocked }: Passage, redactor: Redactor): MessageView {
  return messageView({ ...storeThrough(redactor, message), from, to, mocked });
}
