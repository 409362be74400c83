import type { Contract, ContractWire, Operation } from '@rehearsal/contract';
import type { Limits } from '@rehearsal/core';
import { checkOptionNames, suggest, UsageError } from '@rehearsal/support';
import type { SchemaSet } from '@rehearsal/xsd';
import { FORMAT_NAME } from './format-name';
import { SoapContractWire } from './http-binding/soap-contract-wire';
import type { OperationBinding } from './messages/operation-binding';
import { SoapOperation } from './soap-operation';

export interface SoapDescription extends Pick<ContractWire, 'publish'> {
  readonly name: string;
  readonly source: string;
  /** Of every port, in order of preference. */
  readonly operations: readonly OperationBinding[];
  readonly schemas: SchemaSet;
  readonly limits: Limits;
}

export class SoapContract implements Contract {
  readonly name: string;
  readonly protocol = 'soap';
  readonly source: string;
  readonly operations: readonly Operation[];
  readonly #all: readonly SoapOperation[];
  readonly #byName = new Map<string, SoapOperation[]>();
  readonly #wire: ContractWire;

  constructor({ name, source, operations, schemas, limits, publish }: SoapDescription) {
    this.name = name;
    this.source = source;
    this.#all = operations.map((binding) => new SoapOperation(binding, schemas, limits));
    for (const operation of this.#all) {
      this.#byName.set(operation.name, [...(this.#byName.get(operation.name) ?? []), operation]);
    }
    this.operations = [...this.#byName.values()].flatMap((variants) => variants.slice(0, 1));
    this.#wire = new SoapContractWire({
      operations: this.#all,
      limits,
      publish,
    });
  }

  get format(): string {
    return FORMAT_NAME;
  }

  get wire(): ContractWire {
    return this.#wire;
  }

  operation(name: string, options: { readonly port?: string | undefined } = {}): Operation {
    checkOptionNames('operation', options, ['port']);
    const { port } = options;
    const variants = this.variants(name);
    const found = variants.find(({ binding }) => port === undefined || binding.portNames.includes(port));
    return found ?? this.#failForPort(String(port), variants);
  }

  /** An overload also answers to the name of its input, which is what tells it from the others. */
  variants(name: string): readonly SoapOperation[] {
    const variants =
      this.#byName.get(name) ??
      this.#all.filter((operation) => operation.binding.inputName === name && this.#isOverloaded(operation));
    if (variants.length > 0) return variants;
    throw new UsageError(
      `${this.name} has no operation "${name}". ${suggest(String(name), this.#byName.keys())}`,
    );
  }

  #isOverloaded(operation: SoapOperation): boolean {
    return this.#all.some(
      (other) => other !== operation && other.name === operation.name && other.port === operation.port,
    );
  }

  #failForPort(port: string, variants: readonly SoapOperation[]): never {
    const portsOf = (operations: readonly Operation[]): string[] => [
      ...new Set(operations.map((operation) => operation.port ?? '')),
    ];
    if (this.#all.some(({ binding }) => binding.portNames.includes(port))) {
      throw new UsageError(
        `The port "${port}" has no operation "${variants[0]?.name}". It is at: ${portsOf(variants).join(', ')}.`,
      );
    }
    throw new UsageError(`${this.name} has no SOAP port "${port}". ${suggest(port, portsOf(this.#all))}`);
  }
}
