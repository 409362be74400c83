import type { ContractEvents } from './event-binding/contract-events';
import type { ContractWire } from './http-binding/contract-wire';
import type { Operation } from './operation';

/** What a contract's service speaks. */
export type Protocol = 'soap' | 'rest' | 'events' | 'grpc';

/** A WSDL, OpenAPI, AsyncAPI or protobuf document, compiled. */
export interface Contract {
  /** The service's name or title. */
  readonly name: string;
  readonly protocol: Protocol;
  /** The file or URL that it was read from. */
  readonly source: string;
  /** One for each name, from the first binding that has it. */
  readonly operations: readonly Operation[];
  /** Throws, suggesting the near name, if there is none. A REST operation also answers to `GET /pets`. */
  operation(name: string, options?: { readonly port?: string | undefined }): Operation;
  /** @internal Every binding's and overload's operation of this name. Throws like `operation`. */
  variants(name: string): readonly Operation[];
  /** @internal The name of the `ContractFormat` that made it. */
  readonly format: string;
  /** @internal Its binding to HTTP. Throws `UsageError` for a contract of events. */
  readonly wire: ContractWire;
  /** @internal Its binding to a broker, if its protocol is `events`. */
  readonly events?: ContractEvents | undefined;
}
