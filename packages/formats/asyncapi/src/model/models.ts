import type { ProtocolFacts } from '@rehearsal/contract';
import type { Payload } from '../payloads/payload';
import type { RecordKey } from '../payloads/record-key';
import type { TextSchema } from '../payloads/text-schema';

// What a document says, in the same terms for both versions.

/** A runtime expression, such as `$message.header#/replyTo`. */
export interface Location {
  readonly text: string;
  readonly part: 'header' | 'payload';
  readonly steps: readonly string[];
}

export interface MessageModel {
  readonly name: string | undefined;
  /** All that an event may call itself to say that it is this message. */
  readonly aliases: readonly string[];
  readonly contentType: string | undefined;
  readonly payload: Payload;
  readonly headers: TextSchema | undefined;
  readonly correlationId: Location | undefined;
  readonly examples: readonly unknown[];
  /** Kafka's, if it is plainly text, for comparison. */
  readonly key: TextSchema | undefined;
  readonly recordKey?: RecordKey | undefined;
  /** What consumers may go by, and only a comparison looks at. */
  readonly labels?: Readonly<
    Record<'name' | 'messageType' | 'contentEncoding' | 'keyType', string | undefined>
  >;
}

export interface ParameterModel {
  readonly schema: TextSchema;
  readonly default: unknown;
  readonly location: Location | undefined;
}

export interface Bindings extends Omit<ProtocolFacts, 'amqp'> {
  readonly amqp?: NonNullable<ProtocolFacts['amqp']> & {
    /** The keys by which a queue is bound to an exchange that the document does not name. */
    readonly boundKeys: readonly string[];
    readonly vhost: string | undefined;
  };
}

/** One direction of an operation. */
export interface ChannelModel {
  readonly address: string | undefined;
  readonly parameters: ReadonlyMap<string, ParameterModel>;
  readonly messages: readonly MessageModel[];
  /** Those of the channel's messages that the operation does not list. */
  readonly otherMessageNames?: readonly string[];
  readonly bindings: Bindings;
}

export interface OperationModel {
  readonly name: string;
  readonly documentation: string | undefined;
  readonly action: 'send' | 'receive' | undefined;
  readonly request: ChannelModel;
  readonly reply?: (ChannelModel & { readonly location: Location | undefined }) | undefined;
}
