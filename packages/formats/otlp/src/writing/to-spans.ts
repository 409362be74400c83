import { createHash, randomBytes } from 'node:crypto';
import {
  failureCodeOf,
  receiversOf,
  toStoredMessage,
  type Message,
  type StoredMessage,
} from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';
import { OURS, type Span } from '../span';

export interface Sender {
  readonly role: string | undefined;
  readonly service: string | undefined;
}

export interface OutgoingSpan extends Pick<
  Span,
  'traceId' | 'id' | 'parentId' | 'name' | 'kind' | 'start' | 'end' | 'error'
> {
  readonly sender: Sender;
  readonly attributes: Readonly<Record<string, string | number | undefined>>;
}

/** The span in which a role works on a message, and which is the parent of what it sends meanwhile. */
interface Work {
  readonly id: string;
  readonly end: number;
}

function traceIdOf(conversation: string): string {
  if (/^(?!0+$)[\da-f]{32}$/.test(conversation)) return conversation;
  return createHash('sha256').update(conversation).digest('hex').slice(0, 32);
}

/** A span has a call's two ends, so a reply that was selected without its request brings that along. */
function withRequests(messages: readonly Message[]): Message[] {
  const all = new Set<Message>();
  for (const message of messages) {
    const { kind, answers, id } = message;
    if (kind === 'request' || kind === 'event') all.add(message);
    else if (answers) all.add(answers).add(message);
    else throw new UsageError(`Message #${id} answers no request, so it cannot be written as a span.`);
  }
  return [...all];
}

/** Empty unless it is a gRPC call. */
function procedureAttributes(
  { isOfProcedure }: Message,
  { operation, otherNames = [] }: StoredMessage,
  reply: Message | undefined,
): OutgoingSpan['attributes'] {
  if (!isOfProcedure) return {};
  return {
    'rpc.system.name': 'grpc',
    'rpc.method': otherNames.find((name) => name.endsWith(`.${String(operation)}`)) ?? operation,
    'rpc.response.status_code': reply && (reply.failed ? (failureCodeOf(reply) ?? 'UNKNOWN') : 'OK'),
  };
}

/** Turns messages into spans, with secrets redacted and without bodies or headers. */
export class SpanWriter {
  readonly spans: OutgoingSpan[] = [];
  /** In microseconds. No two are equal, so that they alone give the order. */
  readonly #times = new Map<Message, number>();
  readonly #replies = new Map<Message | undefined, Message>();
  readonly #ids = new Map<Message | undefined, string>();
  /** By conversation and role. */
  readonly #work = new Map<string, Work[]>();
  readonly #idPrefix = `0${randomBytes(4).toString('hex').slice(1)}`;
  #lastId = 0;

  constructor(selected: readonly Message[]) {
    const messages = withRequests(selected);
    let time = 0;
    for (const message of messages) {
      this.#times.set(message, (time = Math.max(time + 1, Math.round(message.time * 1000))));
      if (message.kind !== 'event' && !this.#replies.has(message.answers))
        this.#replies.set(message.answers, message);
    }
    for (const message of messages) {
      if (message.kind === 'request') this.#addCall(message, toStoredMessage(message));
      else if (message.kind === 'event') this.#addEvent(message, toStoredMessage(message));
    }
  }

  #addCall(message: Message, stored: StoredMessage): void {
    const { from, fromService, to, toService, method, url } = stored;
    const reply = this.#replies.get(message);
    const [path, query] = url?.split(/\?(.*)/s) ?? [];
    const hasCaller = (from ?? fromService) !== undefined;
    // A server span that nobody sent would vouch for what its service did meanwhile.
    const isUnheard = hasCaller && message.span !== undefined && toService === undefined;
    const common = this.#common(message, stored, {
      [OURS.to]: isUnheard ? to : undefined,
      'http.request.method': method,
      'url.path': path,
      'url.query': query,
      'http.response.status_code': reply?.status,
      ...procedureAttributes(message, stored, reply),
      [OURS.route]: stored.route,
      [OURS.reply]: reply?.kind ?? 'none',
      [OURS.replyOutcome]: reply?.outcome,
    });
    const end = (reply && this.#times.get(reply)) ?? common.start;
    const error = reply ? (reply.failed ? '' : undefined) : common.error;
    const client = {
      ...common,
      end,
      error,
      kind: 'client',
      sender: { role: from, service: fromService },
    } as const;
    if (hasCaller) this.spans.push(client);
    if (isUnheard) return;
    const id = hasCaller ? this.#newId() : client.id;
    const parentId = hasCaller ? client.id : undefined;
    this.spans.push({ ...client, id, parentId, kind: 'server', sender: { role: to, service: toService } });
    if (reply) this.#workOf(stored, to).push({ id, end });
  }

  #addEvent(message: Message, stored: StoredMessage): void {
    const { from, fromService, url, deliveries = [] } = stored;
    const topic = { 'messaging.destination.name': url };
    const common = this.#common(message, stored, {
      ...topic,
      'messaging.operation.type': 'send',
      [OURS.to]: deliveries.length === 0 ? receiversOf(message)[0] : undefined,
      [OURS.answers]: this.#ids.get(message.answers),
      [OURS.stream]: this.#ids.get(message.stream),
    });
    const producer = {
      ...common,
      end: common.start,
      kind: 'producer',
      sender: { role: from, service: fromService },
    } as const;
    this.spans.push(producer);
    for (const { to, toService, outcome, time } of deliveries) {
      const start = Math.max(producer.start, Math.round(time * 1000));
      this.spans.push({
        ...{ ...producer, start, end: start, id: this.#newId(), parentId: producer.id, kind: 'consumer' },
        sender: { role: to, service: toService },
        error: outcome === 'rejected' ? '' : undefined,
        attributes: { ...topic, 'messaging.operation.type': 'process', [OURS.outcome]: outcome },
      });
    }
  }

  #common(
    message: Message,
    stored: StoredMessage,
    attributes: OutgoingSpan['attributes'],
  ): Omit<OutgoingSpan, 'end' | 'kind' | 'sender'> {
    const { conversation = '', operation, outcome = 'delivered', note, from } = stored;
    const [id, start] = [this.#newId(), this.#times.get(message) ?? 0];
    this.#ids.set(message, id);
    const work = this.#workOf(stored, from);
    while ((work.at(-1)?.end ?? Infinity) < start) work.pop();
    return {
      traceId: traceIdOf(conversation),
      id,
      // With several calls under way, which one led to this is not known.
      parentId: from !== undefined && work.length === 1 ? work[0]?.id : undefined,
      name: operation ?? message.kind,
      start,
      error: ['dropped', 'aborted', 'failed'].includes(outcome) ? (note ?? '') : undefined,
      attributes: {
        ...attributes,
        [OURS.operation]: operation,
        [OURS.otherNames]: stored.otherNames?.join('\n'),
        [OURS.outcome]: outcome,
        [OURS.conversation]: conversation,
      },
    };
  }

  #workOf({ conversation }: StoredMessage, role: string | undefined): Work[] {
    const key = JSON.stringify([conversation, role]);
    if (!this.#work.has(key)) this.#work.set(key, []);
    return this.#work.get(key) ?? [];
  }

  #newId(): string {
    return this.#idPrefix + (++this.#lastId).toString(16).padStart(8, '0');
  }
}
