import type { Arbitrary } from 'fast-check';
import type { Violation } from '@rehearsal/core';
import type { Codecs } from './codecs';
import type { Direction } from './direction';
import type { OperationEvents } from './event-binding/operation-events';
import type { OperationWire } from './http-binding/operation-wire';

/**
 * How an operation's messages follow each other. `call`: a request and its reply. `one-way`: a request that only the
 * transport acknowledges. `event`: a message for whoever subscribes. `stream`: a request, and then any number of frames.
 */
export type InteractionStyle = 'call' | 'one-way' | 'event' | 'stream';

export interface SampleOptions {
  /** The same seed gives the same sample. Default: 1. */
  readonly seed?: number | undefined;
}

/**
 * One operation of a contract. A SOAP message's plain value is that of its body. A REST request's is
 * `{ path, query, headers, body }`, and a REST response's is the body of its first successful status. An event's is
 * its payload, which is the operation's request whoever sends it.
 */
export interface Operation {
  /** For OpenAPI, the `operationId`, or else `GET /pets`. */
  readonly name: string;
  readonly documentation: string | undefined;
  /** For OpenAPI: in upper case. */
  readonly method: string | undefined;
  /** For OpenAPI: the template, without the base path. */
  readonly path: string | undefined;
  /** For WSDL: the port, or the binding if no port uses it. */
  readonly port: string | undefined;
  readonly interaction: InteractionStyle;
  /** Whether it has no reply but the transport's acknowledgement. */
  readonly oneWay: boolean;
  /** The names of its declared faults; for OpenAPI, its error statuses. */
  readonly faults: readonly string[];
  /** Valid plain data, exactly as decoding would give it. */
  sample(direction: Direction, options?: SampleOptions): unknown;
  /** Valid plain data for fast-check, with boundary values. */
  arbitrary(direction: Direction): Arbitrary<unknown>;
  /** Every way in which `value` breaks the contract. */
  validate(direction: Direction, value: unknown): readonly Violation[];
  /** @internal Such as `POST /orders`, if a method and a path pick it. */
  readonly route: string | undefined;
  /** @internal All that it answers to: its name, and its route if it has one. */
  readonly names: readonly string[];
  /** @internal */
  readonly codecs: Codecs;
  /** @internal Its binding to HTTP. Throws `UsageError` for an operation of events. */
  readonly wire: OperationWire;
  /** @internal Its binding to a broker, if its contract's protocol is `events`. */
  readonly events?: OperationEvents | undefined;
}
