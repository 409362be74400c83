import path from 'node:path';
import type { Contract, ContractWire, Operation } from '@rehearsal/contract';
import type { Limits } from '@rehearsal/core';
import { checkOptionNames, lazy, loadDependency, suggest, UsageError } from '@rehearsal/support';
import { FORMAT_NAME } from '../format-name';
import { standardCallsOf } from '../reflection/serve-reflection';
import { builtInSchema } from '../schema/built-in';
import type { ProtoSchema } from '../schema/proto-schema';
import { MessageTypes } from '../values/message-types';
import { GrpcContractWire } from './grpc-contract-wire';
import { GrpcOperation } from './grpc-operation';
import { namesIn, type Procedure } from './procedure';
import { proceduresOf, undescribedProcedure } from './procedures';
import { Statuses } from './statuses';

/** Callers choose the paths, so only so many of those that nothing describes are remembered. */
const MOST_UNDESCRIBED = 10_000;

/** That of its one service, or else of their package or file. */
function nameOf({ services, source }: ProtoSchema): string {
  const [first, second] = services;
  if (first && !second) return first.name;
  return first?.file.proto.package || path.basename(source).replace(/\.[a-z]+$/i, '');
}

function typesOf(schema: ProtoSchema | undefined, limits: Limits): MessageTypes {
  const { createRegistry } = loadDependency<typeof import('@bufbuild/protobuf')>('@bufbuild/protobuf');
  return new MessageTypes(
    createRegistry(builtInSchema().registry, ...(schema ? [schema.registry] : [])),
    limits,
  );
}

/** With no schema, it has every method that is called, and their messages are bytes. */
export class GrpcContract implements Contract {
  readonly name: string;
  readonly protocol = 'grpc';
  readonly source: string;
  readonly operations: readonly GrpcOperation[];
  readonly #schema: ProtoSchema | undefined;
  readonly #byPath: Map<string, GrpcOperation>;
  readonly #byName: ReadonlyMap<string, GrpcOperation>;
  /** Any server may have health and reflection, whatever its contract says. */
  readonly #standard: () => GrpcOperation[];
  readonly #operationFor: (procedure: Procedure) => GrpcOperation;
  readonly #wire: ContractWire;

  constructor(schema: ProtoSchema | undefined, limits: Limits) {
    const types = lazy(() => typesOf(schema, limits));
    const statuses = new Statuses(types);
    this.#operationFor = (procedure) => new GrpcOperation(procedure, statuses, limits);
    this.name = schema ? nameOf(schema) : '';
    this.source = schema?.source ?? '';
    this.operations = schema ? proceduresOf(schema.services, types()).map(this.#operationFor) : [];
    this.#schema = schema;
    this.#byPath = new Map(this.operations.map((one) => [one.procedure.path, one]));
    this.#byName = new Map(this.operations.flatMap((one) => one.names.map((name) => [name, one])));
    this.#standard = lazy(() => proceduresOf(builtInSchema().services, types()).map(this.#operationFor));
    this.#wire = new GrpcContractWire(
      { at: (url) => this.#at(url), explain: (url) => this.#explain(url.slice(1)) },
      statuses,
      () => (schema ? standardCallsOf(schema) : []),
    );
  }

  get format(): string {
    return FORMAT_NAME;
  }

  get wire(): ContractWire {
    return this.#wire;
  }

  get schema(): ProtoSchema | undefined {
    return this.#schema;
  }

  operation(name: string, options: { readonly port?: string | undefined } = {}): Operation {
    checkOptionNames('operation', options, ['port']);
    if (options.port !== undefined) throw new UsageError('port is for a WSDL, and this is a gRPC contract.');
    const given = String(name).replace(/^\//, '');
    const found =
      this.#byName.get(given) ??
      (given.includes('/') ? this.#standard().find(({ names }) => names.includes(given)) : undefined) ??
      this.#at(`/${given}`);
    if (found) return found;
    throw new UsageError(this.#explain(given));
  }

  variants(name: string): readonly Operation[] {
    return [this.operation(name)];
  }

  #at(url: string): GrpcOperation | undefined {
    const known =
      this.#byPath.get(url) ??
      (url.startsWith('/grpc.')
        ? this.#standard().find(({ procedure }) => procedure.path === url)
        : undefined);
    const procedure = (known ?? this.#schema) ? undefined : undescribedProcedure(url);
    if (procedure === undefined) return known;
    const operation = this.#operationFor(procedure);
    if (this.#byPath.size < MOST_UNDESCRIBED) this.#byPath.set(url, operation);
    return operation;
  }

  #explain(name: string): string {
    if (this.#schema === undefined) return `A gRPC method is "package.Service/Method", not "${name}".`;
    const alike = this.operations.filter(({ procedure }) => namesIn(procedure.path)?.includes(name));
    if (alike.length > 0)
      return `${this.name} has several methods "${name}". Write one of: ${alike.map((one) => one.name).join(', ')}.`;
    const form = name.includes('.') ? 0 : name.includes('/') ? 1 : 2;
    const names = this.operations.map(({ procedure }) => namesIn(procedure.path)?.[form] ?? '');
    return `${this.name} has no operation "${name}". ${suggest(name, new Set(names))}`;
  }
}
