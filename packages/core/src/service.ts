import { UsageError } from './errors/errors';
import { checkOptionNames } from './errors/near-name';

export interface ServiceOptions {
  /** What traces and failures call it. Default: the name in its contract. */
  readonly name?: string | undefined;
  /** Where it listens. Default: the address in its contract, or the contract's own URL. */
  readonly endpoint?: string | undefined;
}

/** A running service, known by its contract, its address, or both. */
export class Service {
  #contract: string | undefined;
  readonly name: string | undefined;
  readonly endpoint: string | undefined;

  /** @param contract The path or URL of its WSDL or OpenAPI document. */
  constructor(contract?: string, options: ServiceOptions = {}) {
    checkOptionNames('Service', options, ['name', 'endpoint']);
    if (contract !== undefined && typeof contract !== 'string') {
      throw new UsageError('A Service takes the path or URL of its contract, then { name, endpoint }.');
    }
    this.#contract = contract;
    this.name = options.name;
    this.endpoint = options.endpoint;
  }

  get contract(): string | undefined {
    return this.#contract;
  }

  setWSDL(wsdl: string): this {
    this.#contract = wsdl;
    return this;
  }
}
