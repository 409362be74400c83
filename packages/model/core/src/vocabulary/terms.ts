import type { Message } from '../messages/message';
import type { MessagePattern } from '../patterns/message-pattern';
import type { Violation } from '../violation';

// What a trace needs to know of contracts and brokers in order to check a pattern.

/** What the caller sends, or what it gets back. */
export type Side = 'request' | 'response';

export interface FrameTerms {
  readonly streams: Readonly<Record<Side, boolean>>;
  /** Why no frame of a side that streams could have the pattern's fields. */
  misfits(pattern: MessagePattern, side: Side): readonly Violation[];
}

export interface OperationTerms {
  readonly name: string;
  /** All that it answers to. */
  readonly names: readonly string[];
  /** Set if its contract says whether it has frames, and which. */
  readonly frames: FrameTerms | undefined;
  /** For REST, its other name, such as `DELETE /pets/{id}`. */
  readonly route: string | undefined;
  /** Why none of its requests, or none of its replies, could have the pattern's fields. */
  misfits(pattern: MessagePattern, isReply: boolean): readonly Violation[];
}

export interface CallTerms {
  /** Without a contract any method and path may be called, and the operations are those that somebody named. */
  readonly isOpen: boolean;
  readonly operations: readonly OperationTerms[];
  /** One that any service of its protocol may have, such as a health check. */
  unlisted?(name: string): OperationTerms | undefined;
  /** Whether a call may carry a CloudEvent of this type, and so go by it. */
  takesEvent?(type: string): boolean;
}

/** A role whose calls are recorded. */
export interface Callee {
  readonly role: string;
  /** Undefined until its contract is loaded. */
  terms(): CallTerms | undefined;
  /** Whether it has never listened. */
  isDeaf?(): boolean;
  /** Whether it answers the calls of this name by itself, and records none. */
  overlooks?(operation: string): boolean;
}

/** A broker whose events are recorded. */
export interface EventTerms {
  /** Whether its events have keys, partitions, offsets and groups. */
  readonly hasRecords?: boolean | undefined;
  /** Those that somebody has published, bound or declared. */
  names(): Iterable<string>;
  /** False if a contract describes all its events, and has none of this name. */
  mayHave(name: string): boolean;
  /** Whether this role might get an event of this name, or without one, any event. */
  mayDeliver(role: string, name?: string): boolean;
  /** Whether this role has an address at the broker, or has published. */
  mayPublish(role: string): boolean;
  hasSchemaFor(event: Message): boolean;
  /** Why no event of this name could have the pattern's body and parameters. */
  misfits(name: string, pattern: MessagePattern): readonly Violation[];
}

/** A way that messages can take. */
export interface Link {
  /** Undefined for an address that anybody may use. */
  readonly from: string | undefined;
  /** Undefined for a broker, whose events anybody may get. */
  readonly to: string | undefined;
}

/** Whether a misfit is only that the contract does not list the field, which a real message may have all the same. */
export function isUndeclaredField({ message }: Violation): boolean {
  return /^is not a (field|parameter)/.test(message);
}
