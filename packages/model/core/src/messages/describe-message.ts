import { formatValue, plural } from '@rehearsal/support';
import { HEADER_ITEMS_FIELD } from './header-items-field';
import { isBrokerEvent, type MessageFacts } from './message-facts';
import { plainValue } from './plain-value';

const QUIET_OUTCOMES = ['delivered', 'acknowledged'];

/** The roles that got the message: one for a request or a reply, any number for an event. */
export function receiversOf(message: MessageFacts): string[] {
  const all = [message.to, ...message.deliveries.map((delivery) => delivery.to)];
  return [...new Set(all)].filter((role) => role !== undefined);
}

/** `supermarket -> registry`. */
export function describeRoute(message: MessageFacts): string {
  const nobody = isBrokerEvent(message) && message.deliveries.length === 0 ? '(nobody)' : '(unknown)';
  return `${message.from ?? '(unknown)'} -> ${receiversOf(message).join(', ') || nobody}`;
}

/** A contract's names are no secrets, but a path or a topic may hold one. */
export function printableOperation(message: MessageFacts, redactor = message.redactor): string | undefined {
  const { operation } = message;
  return operation === undefined || /^\p{L}+$/u.test(operation) ? operation : redactor.data(operation);
}

/** An earlier trace's numbers mean nothing in this one. */
function describeFrame({ opener, isOfEarlierStream, headers: { event }, redactor }: MessageFacts): string {
  const name = event === undefined ? '' : ` ${formatValue(redactor.value(event, 'headers.event'), 60)}`;
  return `frame${name} of ${isOfEarlierStream ? 'an earlier stream' : `#${opener.number}`}`;
}

function describeAction(message: MessageFacts): string {
  const { kind, status, method, url, redactor } = message;
  const name = printableOperation(message) ?? [method, url && redactor.data(url)].join(' ').trim();
  const hasNews = status !== undefined && status !== 200;
  const sort = message.stream ? describeFrame(message) : kind;
  return [name, kind === 'request' ? '' : sort, hasNews ? status : '']
    .filter((part) => part !== '')
    .join(' ');
}

/** In the place of bytes that may hold a secret under a name that nobody knows. */
export function sizeOfBody({ body, isUndescribed }: MessageFacts): string | undefined {
  return isUndescribed ? `<${plural((body?.value as Buffer).length, 'byte')}>` : undefined;
}

/** What only a Kafka record has. */
function recordRemarks({ key, partition, offset, isTombstone, redactor }: MessageFacts): string[] {
  const parts = [
    isTombstone && 'tombstone',
    key !== undefined && `key ${formatValue(redactor.value(key, 'key'), 60)}`,
    partition !== undefined && `partition ${partition}`,
    offset !== undefined && `offset ${offset}`,
  ].filter((part) => part !== false);
  return parts.length === 0 ? [] : [parts.join(', ')];
}

function describeOutcome(message: MessageFacts): string {
  const { outcome, note } = message;
  const isUndone = outcome === 'aborted' && isBrokerEvent(message) && !note?.includes('transaction');
  return isUndone ? 'aborted with its transaction' : outcome;
}

export function describeMessage(message: MessageFacts): string {
  const { body, redactor, outcome, violations } = message;
  const shown =
    body && (sizeOfBody(message) ?? formatValue(redactor.value(body.value, `body.${body.name}`), 120));
  const payload = shown === undefined ? '' : ` ${shown}`;
  const remarks = [
    ...recordRemarks(message),
    ...(['from', 'to'] as const).flatMap((side) => {
      const service = message[`${side}Service`];
      return service === undefined || service === message[side] ? [] : [`${side} ${service}`];
    }),
    ...message.injected.map((fault) => `injected ${fault}`),
    ...(QUIET_OUTCOMES.includes(outcome) ? [] : [describeOutcome(message)]),
    ...(violations.length === 0 ? [] : [plural(violations.length, 'violation')]),
    ...(message.note === undefined ? [] : [redactor.text(message.note)]),
  ];
  const tail = remarks.length === 0 ? '' : ` [${remarks.join('; ')}]`;
  return `#${message.number} ${[describeRoute(message), describeAction(message)].join(' ').trim()}${payload}${tail}`;
}

function isEmpty(value: unknown): boolean {
  return (
    value === undefined || (typeof value === 'object' && value !== null && Object.keys(value).length === 0)
  );
}

/** The fields that have something to say, redacted. */
export function printableMessage(message: MessageFacts): Record<string, unknown> {
  const { id, kind, from, to, status, outcome, injected, redactor, body } = message;
  const [operation, note] = [printableOperation(message), message.note && redactor.text(message.note)];
  const { headers, trailers, path, query, answers, key, partition, offset } = message;
  const parts = { headers, trailers, [HEADER_ITEMS_FIELD]: message[HEADER_ITEMS_FIELD], path, query };
  const stream = message.isOfEarlierStream ? 'earlier' : message.stream?.id;
  const fields = {
    ...{ id, kind, from, to, operation, answers: answers?.id, stream, status, outcome, note, injected },
    ...{ key: redactor.value(key, 'key'), partition, offset },
    ...(redactor.value(plainValue(parts)) as object),
    violations: redactor.violations(message.violations),
  };
  return {
    ...Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value))),
    ...(body && { body: sizeOfBody(message) ?? redactor.value(body.value, `body.${body.name}`) }),
  };
}
