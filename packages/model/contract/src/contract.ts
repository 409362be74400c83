import type { Arbitrary } from 'fast-check';
import type { Violation } from '@rehearsal/core';
import type { ContractWire, OperationWire } from './contract-wire';

export type Direction = 'request' | 'response';

export interface SampleOptions {
  /** The same seed gives the same sample. Default: 1. */
  readonly seed?: number | undefined;
}

/**
 * One operation of a contract. A SOAP message's plain value is that of its body. A REST request's is
 * `{ path, query, headers, body }`, and a REST response's is the body of its first successful status.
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
  /** @internal */
  readonly wire: OperationWire;
}

/** A WSDL or OpenAPI document, compiled. */
export interface Contract {
  /** The service's name or title. */
  readonly name: string;
  readonly protocol: 'soap' | 'rest';
  /** The file or URL that it was read from. */
  readonly source: string;
  /** One for each name, from the first binding that has it. */
  readonly operations: readonly Operation[];
  /** Throws, suggesting the near name, if there is none. A REST operation also answers to `GET /pets`. */
  operation(name: string, options?: { readonly port?: string | undefined }): Operation;
  /** @internal */
  readonly wire: ContractWire;
}
