import type { Contract, ContractWire } from '@rehearsal/contract';
import type { SchemaTools } from '@rehearsal/json-schema';
import { checkOptionNames, nearName, suggest, UsageError } from '@rehearsal/support';
import { OPENAPI_NAME } from './format-names';
import { RestContractWire } from './http-binding/rest-contract-wire';
import { Router } from './http-binding/router';
import { eventTypesOf, looksLikeEventType } from './messages/event-types';
import type { OperationModel } from './model/operation-model';
import { RestOperation } from './rest-operation';

export interface RestDescription extends Pick<ContractWire, 'publish'> {
  readonly name: string;
  readonly source: string;
  readonly operations: readonly OperationModel[];
  readonly tools: SchemaTools;
}

function asRoute(name: string): string {
  return String(name).replace(/^\w+ /, (method) => method.toUpperCase());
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
    this.#byRoute = new Map(this.operations.map((one) => [`${one.method} ${one.path}`, one]));
    for (const operation of this.operations) router.add(operation);
    this.#wire = new RestContractWire({ router, tools, publish });
  }

  get format(): string {
    return OPENAPI_NAME;
  }

  /** For the type of a CloudEvent, one for each operation that may carry it. */
  variants(name: string): readonly RestOperation[] {
    if (this.#find(name)) return [this.operation(name)];
    const all = this.operations.map((operation) => ({
      operation,
      ...eventTypesOf(operation.codecs.request.message),
    }));
    const known = [...this.#byName.keys(), ...all.flatMap(({ listed }) => listed)];
    const isUnlisted = looksLikeEventType(name) && nearName(name, this.#byName.keys()) === undefined;
    const carriers = all.filter(({ listed, isOpen }) => listed.includes(name) || (isOpen && isUnlisted));
    if (carriers.length === 0) throw this.#unknown(name, known);
    return carriers.map(({ operation }) => operation.carrying(name));
  }

  get wire(): ContractWire {
    return this.#wire;
  }

  operation(name: string, options: { readonly port?: string | undefined } = {}): RestOperation {
    checkOptionNames('operation', options, ['port']);
    if (options.port !== undefined)
      throw new UsageError(`${this.name} is an OpenAPI contract, so it has no ports.`);
    const found = this.#find(name);
    if (found) return found;
    throw this.#unknown(name, this.#byName.keys());
  }

  #find(name: string): RestOperation | undefined {
    return this.#byName.get(name) ?? this.#byRoute.get(asRoute(name));
  }

  #unknown(name: string, names: Iterable<string>): UsageError {
    const route = asRoute(name);
    const known = route.includes('/') ? this.#byRoute.keys() : names;
    return new UsageError(`${this.name} has no operation "${name}". ${suggest(route, known)}`);
  }
}
