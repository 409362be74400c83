import { Item, plainValue, Trace, type Content, type Message, type MessageRecord } from '@rehearsal/core';
import { isPlainObject, type PlainObject } from '@rehearsal/support';

/** The request that a reply's fields imply. No trace lists it. */
function impliedRequest({ answers, from, to, operation }: PlainObject): Message | undefined {
  if (!isPlainObject(answers)) return undefined;
  const route = {
    from: to ?? answers.from,
    to: from ?? answers.to,
    operation: operation ?? answers.operation,
  };
  return new Trace().draft(toRecord({ ...answers, ...route }));
}

/** A message with these fields. All such messages have the same time, so every time bound between them is met. */
export function toRecord(fields: PlainObject, answers = impliedRequest(fields)): MessageRecord {
  const { body, soapHeaders, path, query, violations, execution, ...envelope } = fields;
  const content = {
    body: body === undefined ? undefined : Item.fromValue(plainValue(body)),
    soapHeaders: Object.entries(soapHeaders ?? {}).map(([name, value]) =>
      Item.fromValue(plainValue(value), name),
    ),
    ...{ path, query, violations },
  } as Content;
  // An event that has a topic and lists no consumer would not have arrived.
  const isTaken =
    fields.kind === 'event' && fields.url !== undefined && (fields.to ?? fields.outcome) === undefined;
  return {
    ...(isTaken && { deliveries: [{ to: undefined, outcome: 'delivered', time: 0 }] }),
    ...{ from: answers?.to, to: answers?.from, conversation: execution, time: 0 },
    ...envelope,
    answers,
    content,
  } as MessageRecord;
}
