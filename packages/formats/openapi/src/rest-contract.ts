import type { Contract, ContractWire } from '@rehearsal/contract';
import type { SchemaTools } from '@rehearsal/json-schema';
import { checkOptionNames, suggest, UsageError } from '@rehearsal/support';
import { OPENAPI_NAME } from './format-names';
import { RestContractWire } from './http-binding/rest-contract-wire';
import { Router } from './http-binding/router';
import type { OperationModel } from './model/operation-model';
import { RestOperation } from './rest-operation';

export interface RestDescription extends Pick<ContractWire, 'publish'> {
  readonly name: string;
  readonly source: string;
  readonly operations: readonly OperationModel[];
  readonly tools: SchemaTools;
}

export class RestContract implements Contract {
  readonly name: string;
  readonly protocol = 'rest';
  readonly source: string;
  readonly operations: readonly RestOperation[];
  readonly #byName: ReadonlyMap<string, RestOperation>;
  readonly #byRoute: ReadonlyMap<string, RestOperation>;
  readonly #wire: ContractWire;

  constructor({ name, source, operations, tools, publish }: RestDescription) {
    const router = new Router();
    this.name = name;
    this.source = source;
    this.operations = operations.map((model) => new RestOperation(model, tools));
    this.#byName = new Map(this.operations.map((operation) => [operation.name, operation]));
    this.#byRoute = new Map(this.operations.map((one) => [one.route, one]));
    for (const operation of this.operations) router.add(operation);
    this.#wire = new RestContractWire({ router, tools, publish });
  }

  get format(): string {
    return OPENAPI_NAME;
  }

  variants(name: string): readonly RestOperation[] {
    return [this.operation(name)];
  }

  get wire(): ContractWire {
    return this.#wire;
  }

  operation(name: string, options: { readonly port?: string | undefined } = {}): RestOperation {
    checkOptionNames('operation', options, ['port']);
    if (options.port !== undefined)
      throw new UsageError(`${this.name} is an OpenAPI contract, so it has no ports.`);
    const route = String(name).replace(/^\w+ /, (method) => method.toUpperCase());
    const found = this.#byName.get(name) ?? this.#byRoute.get(route);
    if (found) return found;
    const known = route.includes('/') ? this.#byRoute : this.#byName;
    throw new UsageError(`${this.name} has no operation "${name}". ${suggest(route, known.keys())}`);
  }
}
