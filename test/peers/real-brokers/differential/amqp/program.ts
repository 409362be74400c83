import type { Labelled } from '../payload';

/** The letter is the connection, and its role in the trace. */
export const CHANNELS = ['a1', 'a2', 'b1', 'b2'] as const;
export type ChannelName = (typeof CHANNELS)[number];
export type Mode = 'plain' | 'confirm' | 'tx';

export const REPLY_TO = 'amq.rabbitmq.reply-to';
/** A queue whose name starts so is named by the broker, and the program's name stands for that one. */
export const SERVER_NAMED = 'amq.gen-';

/** Set at the broker, for the queues of these names. */
export const POLICIES: Record<string, Table> = {
  'd.ruled': { 'dead-letter-exchange': 'd.dead' },
  'd.ruled-delay': { 'message-ttl': 15, 'dead-letter-exchange': '', 'dead-letter-routing-key': 'd.work' },
};

/** JSON, where `{ '!': type, value }` is a value of one of AMQP's other types. */
export type Table = Record<string, unknown>;

export interface Publish extends Labelled {
  readonly exchange: string;
  /** `REPLY_TO`, a dot and a label stand for the address that came with that message. */
  readonly key: string;
  readonly mandatory?: boolean;
  /** By amqplib's names. */
  readonly properties: Table & { headers?: Table; expiration?: string; replyTo?: string };
}

export interface Binding {
  readonly source: string;
  readonly target: string;
  readonly toExchange?: boolean;
  readonly key: string;
  readonly args?: Table;
}

export type Command =
  | { do: 'exchange'; name: string; type: string; args: Table }
  | { do: 'queue'; queue: string; exclusive?: boolean; args: Table }
  | ({ do: 'bind' | 'unbind' } & Binding)
  | { do: 'inspect' | 'purge' | 'delete'; queue: string }
  | { do: 'publish'; messages: Publish[] }
  | { do: 'get'; queue: string; noAck: boolean }
  | { do: 'consume'; queue: string; consumer: string; noAck: boolean; prefetch: number; args?: Table }
  | { do: 'cancel'; consumer: string }
  | { do: 'ack' | 'nack' | 'reject'; tag: number; multiple: boolean; requeue: boolean }
  | { do: 'recover' | 'commit' | 'rollback' }
  | { do: 'reopen'; mode: Mode }
  | { do: 'reconnect'; abruptly: boolean };

/** What is done `beforehand` goes over a direct connection, before any `Broker` has started. */
export type Action = Command & { on: ChannelName; beforehand?: boolean };

export interface QueueState {
  readonly queue: string;
  readonly messages: number;
  readonly consumers: number;
  /** The only channels that may ask are those of this connection. */
  readonly owner: string | undefined;
}

/** An action, and how to tell that all its consequences have come about. */
export interface Step {
  readonly action: Action;
  /** For each channel, the labels of its deliveries, and `cancelled` where the broker ends a consumer. */
  readonly arrivals: Record<string, string[]>;
  readonly queues: QueueState[];
}

/** What a client is told without asking. A `body` is in base64. */
export interface Notice {
  readonly on: string;
  readonly kind: 'delivery' | 'cancelled' | 'return' | 'error';
  readonly body?: string;
  readonly [detail: string]: unknown;
}

/** A client library. A channel that the broker closes is opened again, in the same mode. */
export interface Client {
  connect(urls: Record<string, string>): Promise<unknown>;
  /** Ends with a round trip on the channel, so the broker has read the action by then. */
  perform(action: Action): Promise<unknown>;
  /** Those since the last call. */
  notices(): Promise<Notice[]>;
  disconnect(): Promise<unknown>;
}
