import { isDeepStrictEqual } from 'node:util';
import type { Direction, Findings } from '@rehearsal/contract';
import { groupOf } from '@rehearsal/json-schema';
import type { Shape } from '@rehearsal/shapes';
import { joinPath } from '@rehearsal/support';
import { meaningGaps } from '../avro/meaning-gaps';
import type { MessageModel } from '../model/models';
import { mediaTypeOf } from '../payloads/content-types';
import type { Payload } from '../payloads/payload';

const ANYTHING: Shape = { kind: 'any' };
const ANY_HEADERS: Shape = { kind: 'object', content: groupOf([]), additional: ANYTHING };

/** Of a schema that we do not read, we can tell only whether it is the same. */
function compareUnread(findings: Findings, path: string, expected: Payload, actual: Payload): void {
  if (isDeepStrictEqual(expected.unreadSchema, actual.unreadSchema)) return;
  const unread = 'a schema in a format that cannot be compared';
  if (expected.refusal) findings.add(path, `has ${unread}`, 'has another');
  else findings.addExtra(path, `has ${unread}`, 'has another');
}

function comparePayloads(
  findings: Findings,
  flow: Direction,
  path: string,
  expected: Payload,
  actual: Payload,
): void {
  if (expected.refusal ?? actual.refusal) return compareUnread(findings, path, expected, actual);
  const [writer, reader] = flow === 'request' ? [expected, actual] : [actual, expected];
  const shapeOf = (payload: Payload): Shape =>
    (payload === reader ? payload.readerShape?.() : undefined) ?? payload.shape() ?? ANYTHING;
  const count = findings.differences.length;
  if (reader.shape() && writer.shape())
    findings.requireSame(path, 'the encoding', expected.encoding, actual.encoding);
  if (expected.protobuf && actual.protobuf && reader.encoding !== 'JSON')
    return expected.protobuf.compare(findings, flow, path, actual.protobuf);
  findings.compare(
    flow,
    path,
    shapeOf(expected),
    shapeOf(actual),
    reader.encoding === 'text' ? 'text' : 'json',
  );
  if (findings.differences.length > count) return;
  if (writer.isReadBy?.(reader) === false)
    return findings.addExtra(
      path,
      'lays the bytes out in another way',
      'has no schema id by which a reader could tell',
    );
  if (writer.avro === undefined || reader.avro === undefined) return;
  // Without a schema id, no name reaches the reader.
  const needsNames = writer.avro.isBinary && writer.isReadBy === undefined;
  for (const { path: at, subject, written, read } of meaningGaps(
    writer.avro.type,
    reader.avro.type,
    needsNames,
  )) {
    const [before, after] = flow === 'request' ? [written, read] : [read, written];
    findings.requireSame(/^(\[|$)/.test(at) ? path + at : joinPath(path, at), subject, before, after);
  }
}

/** Some libraries put the charset where the compression belongs. */
function compressionOf({ labels }: MessageModel): string {
  const coding = labels?.contentEncoding?.toLowerCase() ?? '';
  return /^(identity|utf-?8|)$/.test(coding) ? 'none' : coding;
}

/** What a consumer goes by before it looks at the payload. */
function compareLabels(
  findings: Findings,
  flow: Direction,
  path: string,
  expected: MessageModel,
  actual: MessageModel,
): void {
  const { name, messageType, keyType } = expected.labels ?? {};
  // Either may be a CloudEvent's type. A message's key is only how its document refers to it.
  if (name !== undefined && !actual.aliases.includes(name))
    findings.requireSame(path, 'the message name', name, actual.labels?.name ?? 'none');
  if (messageType !== undefined)
    findings.requireSame(path, 'the message type', messageType, actual.labels?.messageType ?? 'none');
  findings.requireSame(path, 'the content encoding', compressionOf(expected), compressionOf(actual));
  const newKeyType = actual.labels?.keyType;
  if (keyType !== undefined && newKeyType !== keyType && (newKeyType !== undefined || flow === 'response'))
    findings.requireSame(path, 'the key type', keyType, newKeyType ?? 'none');
  else if (expected.key && actual.key)
    findings.compare(flow, joinPath(path, 'key'), expected.key.shape(), actual.key.shape(), 'text');
}

export function compareMessage(
  findings: Findings,
  flow: Direction,
  path: string,
  expected: MessageModel,
  actual: MessageModel,
): void {
  comparePayloads(findings, flow, path, expected.payload, actual.payload);
  const [oldType, newType] = [expected, actual].map(({ contentType }) => mediaTypeOf(contentType));
  if (oldType && newType && expected.payload.encoding === actual.payload.encoding)
    findings.requireSame(path, 'the content type', oldType, newType);
  compareLabels(findings, flow, path, expected, actual);
  const [before = ANY_HEADERS, after = ANY_HEADERS] = [expected, actual].map(({ headers }) =>
    headers?.shape(),
  );
  findings.compare(flow, joinPath(path, 'headers'), before, after, 'text');
  if (expected.correlationId)
    findings.requireSame(
      path,
      'its correlation id at',
      expected.correlationId.text,
      actual.correlationId?.text ?? 'none',
    );
}
