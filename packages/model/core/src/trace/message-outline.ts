import { checkOptionNames, formatValue, UsageError } from '@rehearsal/support';
import { Item } from '../messages/item';
import { Message, type MessageRecord } from '../messages/message';
import { lowerCaseNames, type Headers, type MessageKind, type Outcome } from '../messages/message-parts';
import { plainValue } from '../messages/plain-value';
import { checkPattern } from '../patterns/message-pattern';
import type { Recording } from './recording';

/** A message written by hand, for `Trace.from`. */
export interface MessageOutline {
  /** Default: `request`. */
  readonly kind?: MessageKind | undefined;
  readonly from?: string | undefined;
  readonly to?: string | undefined;
  readonly fromService?: string | undefined;
  readonly toService?: string | undefined;
  readonly operation?: string | undefined;
  readonly conversation?: string | undefined;
  /** The request's place in the list, from 1. Default: the latest unanswered request that the reply fits. */
  readonly answers?: number | undefined;
  /** For a frame: the place in the list of the request that opened its stream. Its kind is then `event`. */
  readonly stream?: number | undefined;
  /** These three are a Kafka record's. */
  readonly key?: unknown;
  readonly partition?: number | undefined;
  readonly offset?: number | undefined;
  readonly status?: number | undefined;
  readonly outcome?: Outcome | undefined;
  readonly headers?: Headers | undefined;
  readonly trailers?: Headers | undefined;
  readonly body?: unknown;
  /** Default: its place in the list. */
  readonly time?: number | undefined;
}

const FIELDS = [
  ...['kind', 'from', 'to', 'fromService', 'toService', 'operation', 'conversation', 'answers'],
  ...['stream', 'status', 'outcome', 'headers', 'trailers', 'body', 'time', 'key', 'partition', 'offset'],
];

interface OpenRequest {
  readonly outline: MessageOutline;
  readonly message: Message;
}

function fits(reply: MessageOutline, request: MessageOutline): boolean {
  const agree = (said: string | undefined, actual: string | undefined): boolean =>
    (said ?? actual) === actual;
  return (
    agree(reply.from, request.to) &&
    agree(reply.to, request.from) &&
    agree(reply.operation, request.operation)
  );
}

/** Finds the request that each reply answers. */
class Pairing {
  readonly #byConversation = new Map<string | undefined, OpenRequest[]>();
  readonly #all: OpenRequest[] = [];
  readonly #answered = new Set<Message>();

  open(request: OpenRequest): void {
    const { conversation } = request.outline;
    if (!this.#byConversation.has(conversation)) this.#byConversation.set(conversation, []);
    this.#byConversation.get(conversation)?.push(request);
    this.#all.push(request);
  }

  close(reply: MessageOutline): Message | undefined {
    const open = reply.conversation === undefined ? this.#all : this.#byConversation.get(reply.conversation);
    const request = open?.findLast(
      ({ outline, message }) => !this.#answered.has(message) && fits(reply, outline),
    );
    if (request) this.#answered.add(request.message);
    return request?.message;
  }
}

/** A frame comes from the callee, unless the outline says otherwise. */
function endsOf(
  { from, to }: MessageOutline,
  answers?: Message,
  stream?: Message,
): Pick<MessageRecord, 'from' | 'to'> {
  const request = answers ?? stream;
  const isOutward =
    stream !== undefined && (from === undefined ? to !== undefined && to === stream.to : from !== stream.to);
  return isOutward
    ? { from: from ?? stream.from, to: to ?? stream.to }
    : { from: from ?? request?.to, to: to ?? request?.from };
}

function toRecord(
  outline: MessageOutline,
  place: number,
  answers?: Message,
  stream?: Message,
): MessageRecord {
  const { body, headers = {}, trailers = {} } = outline;
  const { from, to } = endsOf(outline, answers, stream);
  const item = body === undefined || body instanceof Item ? body : Item.fromValue(plainValue(body));
  // A spread would give each record a shape of its own, which slows every read of a long trace.
  const record: MessageRecord = {
    from,
    to,
    fromService: outline.fromService,
    toService: outline.toService,
    operation: outline.operation,
    status: outline.status,
    outcome: outline.outcome,
    kind: kindOf(outline),
    conversation: outline.conversation ?? (answers ?? stream)?.toRecord().conversation,
    headers: lowerCaseNames(headers),
    trailers: lowerCaseNames(trailers),
    time: outline.time ?? place,
    answers,
    stream,
    content: { body: item },
  };
  const { key, partition, offset } = outline;
  return (key ?? partition ?? offset) === undefined
    ? record
    : Object.assign(record, { key, partition, offset });
}

function kindOf({ kind, stream }: MessageOutline): MessageKind {
  return kind ?? (stream === undefined ? 'request' : 'event');
}

function streamOf(outline: MessageOutline, place: number, earlier: readonly Message[]): Message | undefined {
  if (outline.stream === undefined) return undefined;
  const stream = earlier[outline.stream - 1];
  if (stream?.kind === 'request' && kindOf(outline) === 'event') return stream;
  const problem =
    kindOf(outline) === 'event'
      ? `is a frame of ${formatValue(outline.stream)}, which is not the place of a request before it`
      : 'has a stream, so its kind must be "event"';
  throw new UsageError(`Message ${place} of Trace.from ${problem}.`);
}

/** Adds hand-written messages, and copies of recorded ones, numbering them afresh unless `keepIds`. */
export function addOutlines(
  recording: Recording,
  outlines: Iterable<MessageOutline | Message>,
  keepIds = false,
): void {
  const pairing = new Pairing();
  const copies = new Map<Message | undefined, Message>();
  for (const outline of outlines) {
    const place = recording.messages.length + 1;
    if (outline instanceof Message) {
      recording.redactor = recording.redactor.joining(outline.redactor);
      const answers = copies.get(outline.answers) ?? outline.answers;
      const stream = copies.get(outline.stream) ?? outline.stream;
      const record = { ...outline.toRecord(), conversation: outline.conversation, answers, stream };
      if (!keepIds && record.original) record.original = undefined;
      copies.set(outline, recording.add(record, keepIds ? outline.id : place));
      continue;
    }
    if (typeof outline !== 'object' || outline === null) {
      throw new UsageError(`Message ${place} of Trace.from must be an object, not ${formatValue(outline)}.`);
    }
    checkOptionNames(`Message ${place} of Trace.from`, outline, FIELDS);
    const { kind = kindOf(outline), outcome = 'delivered' } = outline;
    checkPattern({ kind, outcome });
    let answers = outline.answers === undefined ? undefined : recording.messages[outline.answers - 1];
    if (outline.answers !== undefined && answers === undefined) {
      throw new UsageError(
        `Message ${place} of Trace.from answers ${outline.answers}, which is not before it.`,
      );
    }
    if (kind === 'response' || kind === 'fault') answers ??= pairing.close(outline);
    const message = recording.add(
      toRecord(outline, place, answers, streamOf(outline, place, recording.messages)),
    );
    if (kind === 'request') pairing.open({ outline, message });
  }
}
