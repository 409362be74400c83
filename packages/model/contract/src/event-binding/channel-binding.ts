import type { Headers, Violation } from '@rehearsal/core';
import type { Shape } from '@rehearsal/shapes';
import type { Likeness } from './likeness';

/** The values in an address such as `orders/{id}`, by name. */
export type ChannelParameters = Readonly<Record<string, unknown>>;

/** Where an event was published. */
export interface EventPlace {
  /** The topic, or the routing key. */
  readonly topic: string;
  /** AMQP only; `''` is the default exchange. Left out, any exchange will do. */
  readonly exchange?: string | undefined;
}

/** A Kafka record's key. */
export interface WireKey {
  /** Undefined if it has none. */
  readonly bytes: Buffer | undefined;
  /** Set if a registry's schema has read it. */
  readonly decoded?: unknown;
}

/** An event as the broker has it, with what could be made of its payload without a contract. */
export interface WireEvent extends EventPlace {
  /** With `correlation-id`, `reply-to` and `content-type`, whatever the protocol calls them. Case does not matter. */
  readonly headers: Headers;
  /** Uncompressed. */
  readonly payload: Buffer;
  /** The payload as JSON, or else as XML, text or bytes. Undefined if it is empty. */
  readonly value: unknown;
  /** Why the payload is not JSON. It becomes a violation where the contract wants JSON. */
  readonly problem?: string | undefined;
  /** Whether the payload names a registry's schema, so that `value` is what that reads, unless there is a `problem`. */
  readonly isRegistered?: boolean | undefined;
  /** Undefined where the protocol has no keys. */
  readonly key?: WireKey | undefined;
  /** What the event calls itself, by the broker's `operationField` or a CloudEvent's `type`. */
  readonly name?: string | undefined;
  /** `false` where the protocol has no headers, as in MQTT 3.1.1, so that none is missed. */
  readonly carriesHeaders?: boolean | undefined;
}

/** An event, read as one of a channel's messages. */
export interface EventReading {
  /** The name of the message that it is, or comes nearest to. Undefined if the channel lists none. */
  readonly message: string | undefined;
  /** The very `value` of the event, unless the contract reads the bytes in another way, as with Avro. */
  readonly value: unknown;
  /** Whether `value` was decoded from the bytes by the contract, so that only `write` can encode it again. */
  readonly isDecoded: boolean;
  readonly parameters: ChannelParameters;
  /** Those of the payload have its field paths; the others start with `headers.`, `path.` or `key`. */
  readonly violations: readonly Violation[];
  /** From where the message's `correlationId` says that it is. */
  readonly correlationId: string | undefined;
  /** For the choice among messages. It is worked out only when asked for. */
  readonly likeness: () => Likeness;
  /** The parameters that differ from what stands at their `location`. A sample may have these, so they are kept apart. */
  readonly discrepancies?: readonly Violation[] | undefined;
}

export interface EventWriteOptions {
  /** Which of the channel's messages it is. Default: the first that the value fits. */
  readonly message?: string | undefined;
  /** Those that the caller will send. Required ones that are not among them are sampled. */
  readonly headers?: Headers | undefined;
  /** Is put where the message's `correlationId` says: in a header, or in the payload unless that has one. */
  readonly correlationId?: string | undefined;
  /** `false` writes what breaks the contract, where its encoding can hold that, instead of throwing. */
  readonly validate?: boolean | undefined;
  /** The payload that this one replaces. A schema registry's id is kept from it. */
  readonly original?: Buffer | undefined;
  /** Writes the value in the place of the contract's own encoding. */
  readonly encode?: ((value: unknown) => Buffer) | undefined;
  /** For what is sampled. Default: 1. */
  readonly seed?: number | undefined;
}

export interface WrittenEvent {
  readonly message: string | undefined;
  readonly payload: Buffer;
  readonly contentType: string | undefined;
  /** Only those that the contract adds to the caller's. */
  readonly headers: Readonly<Record<string, string>>;
}

/** What the bindings of a channel and of its operation say. Each is undefined where the document has none. */
export interface ProtocolFacts {
  readonly amqp?: {
    /** `''` for a channel that is a queue and names no exchange. */
    readonly exchange: string | undefined;
    readonly exchangeType: string | undefined;
    readonly queue: string | undefined;
    /** The routing keys, which may have parameters in braces. Empty if the channel has no address. */
    readonly routingKeys: readonly string[];
  };
  readonly mqtt?: { readonly qos: 0 | 1 | 2 | undefined; readonly retain: boolean | undefined };
  readonly kafka?: { readonly topic: string | undefined; readonly partitions: number | undefined };
  readonly ws?: { readonly method: string | undefined };
}

/** What a message's Kafka binding says of its key. */
export interface DeclaredKey {
  sample(): unknown;
  write(value: unknown): Buffer;
  /** For a key that is not text. Undefined if the bytes are not of its schema. */
  decode?(bytes: Buffer): unknown;
}

/** One of a channel's messages. */
export interface DeclaredMessage {
  readonly name: string | undefined;
  /** All its names. */
  readonly aliases: readonly string[];
  readonly contentType: string | undefined;
  readonly recordKey?: DeclaredKey | undefined;
  readonly payload: {
    /** Such as `JSON` or `Avro`. */
    readonly encoding: string;
    /** Set if its schema is in a language that we do not read. The methods then throw. */
    readonly refusal?: () => Error;
    shape(): Shape | undefined;
    /** With only the fields that are declared. */
    bodyShapes(): Shape[];
    validate(value: unknown): readonly Violation[];
  };
}

/** The messages of one direction of an operation, on their channel. */
export interface ChannelBinding extends ProtocolFacts {
  /** The template, such as `orders/{id}`. Undefined if it is known only at run time, as that of many replies is. */
  readonly address: string | undefined;
  readonly parameterNames: readonly string[];
  readonly messageNames: readonly string[];
  /** In the order in which successive seeds sample them. */
  readonly messages: readonly DeclaredMessage[];
  /** The names of the channel's messages that the operation leaves to others. */
  readonly otherMessageNames: readonly string[];
  /** Whether a message says where its correlation id is. */
  readonly hasCorrelationId: boolean;
  /** The way to it, if that is in the payload. */
  readonly correlationSteps: readonly string[] | undefined;
  /** The parameters, if an event at this place is on the channel. Bindings count: a Kafka topic, an AMQP exchange. */
  match(place: EventPlace): ChannelParameters | undefined;
  /**
   * The topic or routing key to publish to. A parameter that is not given is taken from where its `location` points
   * in `value`, else its default, else sampled. Throws `UsageError` for an unknown or invalid one, or with no address.
   */
  topicFor(options?: {
    readonly parameters?: ChannelParameters | undefined;
    readonly value?: unknown;
    readonly seed?: number | undefined;
  }): string;
  /** What to subscribe to: the topics with `+` (levels parted by `/`) or `*` (by `.`) for each level with a parameter. */
  filters(separator: '/' | '.'): readonly string[];
  /** Never throws. It does not ask whether the event's place is on the channel. */
  read(event: WireEvent): EventReading;
  /** Throws `ValidationError`. */
  write(value: unknown, options?: EventWriteOptions): WrittenEvent;
}
