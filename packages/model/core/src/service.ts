import { checkOptionNames, isPlainObject, UsageError } from '@rehearsal/support';
import { SERVICE_OPTION_NAMES, type ServiceOptions } from './service-options';

/** A service, known by its contract, its address, or the way to start it. */
export class Service {
  #contract: string | undefined;
  readonly name: string | undefined;
  readonly endpoint: string | undefined;
  /** @internal */
  readonly options: ServiceOptions;

  constructor(options: ServiceOptions);
  /** @param contract The path or URL of its WSDL or OpenAPI document. */
  constructor(contract?: string, options?: ServiceOptions);
  constructor(first?: string | ServiceOptions, second?: ServiceOptions) {
    const hasOnlyOptions = isPlainObject(first) && second === undefined;
    const options: ServiceOptions = hasOnlyOptions ? first : (second ?? {});
    const contract = hasOnlyOptions ? undefined : first;
    if (contract !== undefined && typeof contract !== 'string') {
      throw new UsageError('A Service takes the path or URL of its contract, then { name, endpoint }.');
    }
    checkOptionNames('Service', options, SERVICE_OPTION_NAMES);
    this.#contract = contract;
    this.name = options.name;
    this.endpoint = options.endpoint;
    this.options = options;
  }

  get contract(): string | undefined {
    return this.#contract;
  }

  setWSDL(wsdl: string): this {
    this.#contract = wsdl;
    return this;
  }
}
