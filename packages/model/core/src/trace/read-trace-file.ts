import {
  checkFormatVersion,
  FileError,
  getField,
  isPlainObject,
  readLines,
  type PlainObject,
} from '@rehearsal/support';
import { HEADER_ITEMS_FIELD } from '../messages/header-items-field';
import type { ContentReader, Message, MessageRecord } from '../messages/message';
import type { Content } from '../messages/message-parts';
import { Recording } from './recording';
import { fromStoredMessage, type StoredMessage } from './stored-message';
import { TRACE_FORMAT, TRACE_VERSION, type TraceFacts } from './trace-file-writer';

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === 'string';
const isNumber: Check = (value) => typeof value === 'number';
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);
const listOf =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every(check);
const having =
  (fields: Record<string, Check>): Check =>
  (value) =>
    isPlainObject(value) && Object.entries(fields).every(([name, check]) => check(value[name]));
const isItem = having({ name: isText, namespace: optional(isText), xml: optional(isText) });

const isCoverage = having({
  heard: listOf(isText),
  gaps: listOf(having({ reason: isText, conversation: optional(isText) })),
});

const TEXT_FIELDS = [
  'from',
  'to',
  'fromService',
  'toService',
  'operation',
  'route',
  'conversation',
  'method',
  'url',
  'outcome',
  'note',
  'span',
];

const FIELD_CHECKS: readonly (readonly [string, Check])[] = Object.entries<Check>({
  id: Number.isInteger,
  kind: (value) => ['request', 'response', 'fault', 'event'].includes(value as string),
  ...Object.fromEntries(TEXT_FIELDS.map((name) => [name, optional(isText)])),
  time: optional(isNumber),
  releasedAt: optional(isNumber),
  status: optional(isNumber),
  partition: optional(isNumber),
  offset: optional(isNumber),
  transaction: optional(having({ state: isText })),
  answers: optional(isNumber),
  failed: optional((value) => typeof value === 'boolean'),
  headers: optional(isPlainObject),
  trailers: optional(isPlainObject),
  stream: optional(
    (value) => isNumber(value) || having({ key: isNumber, request: optional(isRequest) })(value),
  ),
  unread: optional((value) => value === 'body' || value === 'operation'),
  digests: optional(isPlainObject),
  body: optional(isItem),
  [HEADER_ITEMS_FIELD]: optional(listOf(isItem)),
  injected: optional(listOf(isText)),
  otherNames: optional(listOf(isText)),
  correlationIds: optional(listOf(isText)),
  deliveries: optional(listOf(having({ to: optional(isText), group: optional(isText), outcome: isText }))),
  meantFor: optional(listOf(having({ to: optional(isText) }))),
  violations: optional(listOf(having({ path: isText, message: isText }))),
  raw: optional(having({ text: optional(isText), base64: optional(isText) })),
});

function isRequest(value: unknown): boolean {
  return (
    isPlainObject(value) &&
    value.stream === undefined &&
    FIELD_CHECKS.every(([name, check]) => check(value[name]))
  );
}

function parseLine(text: string): PlainObject | undefined {
  try {
    const parsed: unknown = JSON.parse(text);
    return isPlainObject(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/** Past this many characters of a file, payloads wait outside the heap until they are read, as a live trace's do. */
const KEPT_DECODED = 16 * 1024 * 1024;

function readerOf(line: Buffer): ContentReader {
  return () => fromStoredMessage(JSON.parse(line.toString()) as StoredMessage).content as Content;
}

interface Line extends Pick<StoredMessage, 'answers' | 'stream'> {
  readonly record: MessageRecord;
  readonly line: number;
}

/** @param outside The requests that opened streams and are no lines of the file, by their keys. */
function addLines(
  file: string,
  lines: ReadonlyMap<number, Line>,
  outside: ReadonlyMap<number | undefined, Message>,
  recording: Recording,
): void {
  const messages = new Map<number | undefined, Message>();
  for (const [id, { record, answers, stream: named, line }] of lines) {
    const stream = typeof named === 'object' ? outside.get(named.key) : messages.get(named);
    if (named !== undefined && stream?.kind !== 'request')
      throw new FileError('the "stream" of this frame is no request before it.', { file, line });
    messages.set(id, recording.add(Object.assign(record, { answers: messages.get(answers), stream }), id));
  }
}

/** Fills `recording` from a trace file. A file that was cut off opens up to its last whole message. */
export async function readTraceFile(file: string, recording: Recording): Promise<TraceFacts> {
  const stored = new Map<number, Line>();
  const outside = new Map<number | undefined, Message>();
  let size = 0;
  let header: Omit<TraceFacts, 'truncated'> = {};
  let seenHeader = false;
  let seenEnd = false;
  let brokenLine: number | undefined;
  for await (const { text, line } of readLines(file)) {
    if (text.trim() === '') continue;
    if (brokenLine !== undefined)
      throw new FileError('this line is not a JSON object.', { file, line: brokenLine });
    const parsed = parseLine(text);
    if (!seenHeader) {
      if (getField(parsed, 'format') !== TRACE_FORMAT) {
        throw new FileError(
          `not a trace file: it does not start with {"format":"${TRACE_FORMAT}"}. Nor does it hold OTLP.`,
          {
            file,
            line,
          },
        );
      }
      checkFormatVersion(parsed?.version, TRACE_VERSION, { file, line });
      if (!optional(listOf(isText))(parsed?.roles))
        throw new FileError('"roles" is not a list of names.', { file, line });
      if (!optional(isCoverage)(parsed?.spans))
        throw new FileError('"spans" does not list "heard" and "gaps".', { file, line });
      header = parsed as typeof header;
      seenHeader = true;
    } else if (seenEnd) throw new FileError('there is more after the end of the trace.', { file, line });
    else if (parsed === undefined) brokenLine = line;
    else if (parsed.end === true) seenEnd = true;
    else {
      const wrong = FIELD_CHECKS.find(([name, check]) => !check(parsed[name]));
      if (wrong)
        throw new FileError(`the message's "${wrong[0]}" is missing or of the wrong type.`, { file, line });
      const message = parsed as unknown as StoredMessage;
      const record = fromStoredMessage(message);
      size += text.length;
      stored.set(message.id, {
        record: size > KEPT_DECODED ? { ...record, content: readerOf(Buffer.from(text)) } : record,
        answers: message.answers,
        stream: message.stream,
        line,
      });
      const { key, request } = typeof message.stream === 'object' ? message.stream : {};
      if (request) outside.set(key, new Recording().add(fromStoredMessage(request), request.id));
    }
  }
  if (!seenHeader) throw new FileError('not a trace file: it is empty.', { file });

  addLines(file, stored, outside, recording);
  return { truncated: !seenEnd, roles: header.roles, spans: header.spans };
}
