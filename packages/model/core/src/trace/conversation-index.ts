import { getField, isPlainObject, valueAt } from '@rehearsal/support';
import type { Message } from '../messages/message';
import { traceIdOf } from './traceparent';

export const DEFAULT_CONVERSATION = 'default';

/**
 * The payload field that names a conversation: one path, or a path for each operation, with `'*'` for the rest.
 * With a list of paths, a message that has several of the ids joins their conversations.
 */
export type Correlation = string | readonly string[] | Readonly<Record<string, string | readonly string[]>>;

interface Group {
  readonly ids: string[];
  name: string;
  /** Lowest wins the name: the user's field before a header, then the earlier message. */
  rank: number;
}

const HEADER_RANK = 2 ** 40;

/** Groups messages that share any id, so that a conversation survives a hop which carries only one of them. */
export class ConversationIndex {
  readonly #messages: readonly Message[];
  readonly #correlation: Correlation | undefined;
  readonly #groups = new Map<string, Group>();
  /** An id for each message that has been read and has one, itself or through its request or reply. */
  readonly #idOf = new Map<Message, string>();
  /** The ids seen in each conversation that was named when it was recorded, as in a snapshot or a file. */
  readonly #aliases = new Map<string, Set<string>>();
  #read = 0;

  constructor(messages: readonly Message[], correlation: Correlation | undefined) {
    this.#messages = messages;
    this.#correlation = correlation;
  }

  nameOf(message: Message): string {
    return this.#groupOf(message)?.name ?? message.stream?.conversation ?? DEFAULT_CONVERSATION;
  }

  idsOf(message: Message): readonly string[] {
    const { stream } = message;
    const ids = this.#groupOf(message)?.ids;
    if (ids || stream?.conversation !== message.conversation)
      return ids ?? [...(this.#aliases.get(message.conversation) ?? [])];
    return stream.recording.conversations.idsOf(stream);
  }

  #groupOf(message: Message): Group | undefined {
    for (; this.#read < this.#messages.length; this.#read++) this.#add(this.#messages[this.#read] as Message);
    const id = this.#idOf.get(message);
    return id === undefined ? undefined : this.#groups.get(id);
  }

  #add(message: Message): void {
    const { conversation } = message.toRecord();
    if (conversation !== undefined) return this.#addAliases(conversation, message);
    const named = this.#namedIds(message);
    const request = message.answers;
    // A reply's own headers are left out: a server may answer from a trace context of its own.
    // A frame with no id goes by its stream. One with an id does not, since one stream may serve many conversations.
    const isReply = request !== undefined && message.kind !== 'event';
    const carried = [request && this.#idOf.get(request), isReply ? undefined : traceIdOf(message.headers)];
    const ids = [...named, ...carried, ...message.correlationIds].filter((id) => id !== undefined);
    const [first] = ids;
    if (first === undefined) return;
    for (const id of ids) {
      const group = this.#groups.get(id) ?? { ids: [id], name: id, rank: Infinity };
      const rank = this.#read + (named.includes(id) ? 0 : HEADER_RANK);
      if (rank < group.rank) Object.assign(group, { name: id, rank });
      this.#groups.set(id, group);
      this.#merge(this.#groups.get(first) ?? group, group);
    }
    this.#idOf.set(message, first);
    if (request && !this.#idOf.has(request)) this.#idOf.set(request, first);
  }

  #addAliases(conversation: string, { answers, headers, correlationIds }: Message): void {
    const aliases = this.#aliases.get(conversation) ?? new Set();
    for (const id of [answers ? undefined : traceIdOf(headers), ...correlationIds]) if (id) aliases.add(id);
    this.#aliases.set(conversation, aliases);
  }

  #merge(one: Group, other: Group): void {
    if (one === other) return;
    const [large, small] = one.ids.length >= other.ids.length ? [one, other] : [other, one];
    if (small.rank < large.rank) Object.assign(large, { name: small.name, rank: small.rank });
    for (const id of small.ids) {
      large.ids.push(id);
      this.#groups.set(id, large);
    }
  }

  #namedIds(message: Message): string[] {
    const correlation = this.#correlation;
    if (correlation === undefined) return [];
    const paths = isPlainObject(correlation)
      ? (getField(correlation, message.operation ?? '') ?? correlation['*'])
      : correlation;
    return [paths].flat().flatMap((path) => (typeof path === 'string' ? (idAt(message, path) ?? []) : []));
  }
}

function idAt(message: Message, path: string): string | undefined {
  const body = message.body?.value;
  const { headers, query } = message;
  const id =
    valueAt(body, path) ??
    valueAt({ body, headers, query, path: message.path }, path) ??
    valueAt(message.content.envelope?.whole.value, path);
  return (typeof id === 'string' && id !== '') || typeof id === 'number' ? String(id) : undefined;
}
