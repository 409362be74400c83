import {
  HEADER_ITEMS_FIELD,
  Item,
  plainValue,
  Recording,
  type Content,
  type Message,
  type MessageRecord,
} from '@rehearsal/core';
import { isPlainObject, type PlainObject } from '@rehearsal/support';

/** The request that the fields of a reply or a frame imply. No trace lists it. */
function impliedRequest({
  answers,
  stream,
  isOutward,
  from,
  to,
  operation,
}: PlainObject): Message | undefined {
  const request = answers ?? stream;
  if (!isPlainObject(request)) return undefined;
  const route = {
    from: (isOutward ? from : to) ?? request.from,
    to: (isOutward ? to : from) ?? request.to,
    operation: operation ?? request.operation,
  };
  return Recording.draft(toRecord({ ...request, ...route }));
}

/** A message with these fields. All such messages have the same time, so every time bound between them is met. */
export function toRecord(fields: PlainObject, request = impliedRequest(fields)): MessageRecord {
  const {
    body,
    [HEADER_ITEMS_FIELD]: items,
    path,
    query,
    violations,
    execution,
    isOutward,
    ...envelope
  } = fields;
  const [from, to] = isOutward ? [request?.from, request?.to] : [request?.to, request?.from];
  const content = {
    body: body === undefined ? undefined : Item.fromValue(plainValue(body)),
    headerItems: Object.entries(items ?? {}).map(([name, value]) => Item.fromValue(plainValue(value), name)),
    ...{ path, query, violations },
  } as Content;
  // An event that has a topic and lists no consumer would not have arrived.
  const isTaken =
    fields.kind === 'event' && fields.url !== undefined && (fields.to ?? fields.outcome) === undefined;
  return {
    ...(isTaken && { deliveries: [{ to: undefined, outcome: 'delivered', time: 0 }] }),
    ...{ from, to, conversation: execution, time: 0 },
    ...envelope,
    [fields.stream === undefined ? 'answers' : 'stream']: request,
    content,
  } as MessageRecord;
}
