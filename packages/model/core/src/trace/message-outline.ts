import { checkOptionNames, formatValue, UsageError } from '@rehearsal/support';
import { Item } from '../messages/item';
import { Message } from '../messages/message';
import type { Headers, MessageKind, MessageRecord, Outcome } from '../messages/message-parts';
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
  readonly status?: number | undefined;
  readonly outcome?: Outcome | undefined;
  readonly headers?: Headers | undefined;
  readonly body?: unknown;
  /** Default: its place in the list. */
  readonly time?: number | undefined;
}

const FIELDS = [
  ...['kind', 'from', 'to', 'fromService', 'toService', 'operation', 'conversation', 'answers'],
  ...['status', 'outcome', 'headers', 'body', 'time'],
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

function toRecord(outline: MessageOutline, place: number, answers: Message | undefined): MessageRecord {
  const { body, headers = {}, ...fields } = outline;
  const item = body === undefined || body instanceof Item ? body : Item.fromValue(plainValue(body));
  return {
    ...fields,
    kind: outline.kind ?? 'request',
    from: outline.from ?? answers?.to,
    to: outline.to ?? answers?.from,
    conversation: outline.conversation ?? answers?.toRecord().conversation,
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    time: outline.time ?? place,
    answers,
    content: { body: item },
  };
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
      const record = { ...outline.toRecord(), conversation: outline.conversation, answers };
      copies.set(outline, recording.add(record, keepIds ? outline.id : place));
      continue;
    }
    if (typeof outline !== 'object' || outline === null) {
      throw new UsageError(`Message ${place} of Trace.from must be an object, not ${formatValue(outline)}.`);
    }
    checkOptionNames(`Message ${place} of Trace.from`, outline, FIELDS);
    const { kind = 'request', outcome = 'delivered' } = outline;
    checkPattern({ kind, outcome });
    let answers = outline.answers === undefined ? undefined : recording.messages[outline.answers - 1];
    if (outline.answers !== undefined && answers === undefined) {
      throw new UsageError(
        `Message ${place} of Trace.from answers ${outline.answers}, which is not before it.`,
      );
    }
    if (kind === 'response' || kind === 'fault') answers ??= pairing.close(outline);
    const message = recording.add(toRecord(outline, place, answers));
    if (kind === 'request') pairing.open({ outline, message });
  }
}
