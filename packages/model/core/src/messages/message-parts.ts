import { isPlainObject } from '@rehearsal/support';
import type { Violation } from '../violation';
import type { Item } from './item';

export type MessageKind = 'request' | 'response' | 'fault' | 'event';

/**
 * What became of a message. `pending`: still on its way. `dropped`: we withheld it. `aborted`: the caller gave up, or an
 * event's transaction was aborted. `failed`: the receiver was unreachable or hung up. `acknowledged`, `rejected`: what a consumer told its broker.
 */
export type Outcome =
  'pending' | 'delivered' | 'dropped' | 'aborted' | 'failed' | 'acknowledged' | 'rejected';

/** The note that tells a message which a fault added from the one that it repeats. */
export const COPY_NOTE = 'a copy';

/** What the note of a message begins with whose body was too large to keep. */
export const KEPT_IN_PART = 'only its beginning was kept';

/** Names are in lower case. */
export type Headers = Readonly<Record<string, string | string[] | undefined>>;

export interface Receiver {
  readonly to: string | undefined;
  readonly toService?: string | undefined;
  readonly group?: string | undefined;
}

/** One hand-over of an event to a consumer. */
export interface Delivery {
  readonly to: string | undefined;
  readonly toService?: string | undefined;
  /** Kafka's consumer group. */
  readonly group?: string | undefined;
  /** Set if the consumer is a mock. */
  readonly mocked?: boolean | undefined;
  readonly outcome: Outcome;
  readonly time: number;
  /** Set if the event came as a dead letter: the queue that gave it up last, and why, such as `rejected` or `expired`. */
  readonly deadLettered?: { readonly from: string; readonly reason: string } | undefined;
  /** @internal When a fault that held it up for this consumer let it go on. */
  readonly releasedAt?: number | undefined;
}

/** What the bytes of a message mean. */
export interface Content {
  /** Overrides the recorded kind, as when a reply turns out to be a fault. */
  readonly kind?: MessageKind | undefined;
  /** Whether the contract takes the reply for a failure. */
  readonly failed?: boolean | undefined;
  readonly operation?: string | undefined;
  /** What else a pattern may call its operation. */
  readonly otherNames?: readonly string[] | undefined;
  /** A REST operation's method and path, such as `DELETE /pets/{id}`. */
  readonly route?: string | undefined;
  /** The contract's operation that a request is for, by which its reply is read. */
  readonly matched?: unknown;
  readonly body?: Item | undefined;
  /** A record's key, where a schema has decoded it. */
  readonly key?: unknown;
  /** The whole payload of a structured CloudEvent, whose `body` is its data. */
  readonly envelope?: { readonly whole: Item } | undefined;
  /** The items that travel beside the body, such as an envelope's header blocks. */
  readonly headerItems?: readonly Item[] | undefined;
  /** A REST request's typed parameters. */
  readonly path?: Readonly<Record<string, unknown>> | undefined;
  readonly query?: Readonly<Record<string, unknown>> | undefined;
  readonly violations?: readonly Violation[] | undefined;
  /** Why it is no message of its contract at all. */
  readonly problem?: string | undefined;
  /** Set if its bytes could not be read: `operation` if that could not be told either. */
  readonly unread?: 'body' | 'operation' | undefined;
  /** Set if its bytes may hold a secret where none can be found, so that they are never stored. */
  readonly isOpaque?: boolean | undefined;
  /** Ids that tie it to other messages, such as WS-Addressing's. */
  readonly correlationIds?: readonly string[] | undefined;
  /** The bytes as text, with compression and charset undone; redaction searches it. */
  readonly text?: string | undefined;
}

/** The parts of a message that can change after it is recorded. */
export interface MessageFate {
  readonly outcome?: Outcome | undefined;
  /** Why it failed, or another remark for a person. */
  readonly note?: string | undefined;
  /** The faults that we injected into it, such as `delay`. */
  readonly injected?: readonly string[] | undefined;
  readonly deliveries?: readonly Delivery[] | undefined;
  /** When a delay, a hold or a reordering let it go on. */
  readonly releasedAt?: number | undefined;
  /** The consumers from which a fault has kept an event, with no delivery to show for it. */
  readonly meantFor?: readonly Receiver[] | undefined;
  /** The queue in which an event was left with nobody to consume it; null if there is none. */
  readonly strandedIn?: string | null | undefined;
  /** Where Kafka has put a record. */
  readonly partition?: number | undefined;
  readonly offset?: number | undefined;
}

/** What an actor knows when it records a message. `MessageRecord` is its usual name. */
export interface RecordOf<Recorded> extends MessageFate {
  readonly kind: MessageKind;
  readonly from?: string | undefined;
  readonly to?: string | undefined;
  readonly fromService?: string | undefined;
  readonly toService?: string | undefined;
  /** With `to`, for an event as one consumer is about to get it. */
  readonly group?: string | undefined;
  /** Left out, it is that of the content, or of the request that this answers or is a frame of. */
  readonly operation?: string | undefined;
  /** Left out, it is worked out from the ids that the messages carry. */
  readonly conversation?: string | undefined;
  readonly answers?: Recorded | undefined;
  /** On a frame: the request that opened its stream. A frame has no `method` and no `url`. */
  readonly stream?: Recorded | undefined;
  /** On a request to a run's mock: the same request in the run's trace. */
  readonly original?: Recorded | undefined;
  readonly method?: string | undefined;
  /** The path and query of a request; the topic or routing key of an event. */
  readonly url?: string | undefined;
  readonly status?: number | undefined;
  readonly headers?: Headers | undefined;
  readonly trailers?: Headers | undefined;
  /** Pieces are joined when they are first read. */
  readonly raw?: Buffer | Buffer[] | undefined;
  /** A Kafka record's key as it travelled. */
  readonly rawKey?: Buffer | undefined;
  /** Whether a contract may decode that key. */
  readonly mayHaveKeySchema?: boolean | undefined;
  /** That in which a Kafka record was produced. Its state changes when it ends. */
  readonly transaction?: { readonly state: 'open' | 'committed' | 'aborted' } | undefined;
  /** The key of a record that has no `rawKey`, since it was stored or written by hand. */
  readonly key?: unknown;
  /** Whether one of our mocks sent or served it. */
  readonly mocked?: boolean | undefined;
  readonly time?: number | undefined;
  /** Set if it was made from spans, and so has no body: the id of the span that sent its request or event. */
  readonly span?: string | undefined;
  /** A reader runs only when the content is first needed, and again if memory was reclaimed since. */
  readonly content?: Content | ((message: Recorded) => Content) | undefined;
}

/** Headers as a person wrote them, with their names in lower case. Anything else stays as it is. */
export function lowerCaseNames<Given>(headers: Given): Given {
  if (!isPlainObject(headers)) return headers;
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
  ) as Given;
}

/** The small part of the content, which is kept once known. */
export type Summary = Pick<
  Content,
  | 'kind'
  | 'failed'
  | 'operation'
  | 'otherNames'
  | 'route'
  | 'matched'
  | 'violations'
  | 'correlationIds'
  | 'unread'
>;
