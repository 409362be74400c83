import type { Arbitrary } from 'fast-check';
import { checkDirection, type Direction, type Operation, type SampleOptions } from '@rehearsal/contract';
import type { Limits, Violation } from '@rehearsal/core';
import { arbitraryOf, sampleShape } from '@rehearsal/shapes';
import { checkOptionNames, UsageError } from '@rehearsal/support';
import type { SchemaSet } from '@rehearsal/xsd';
import type { BodyCodec } from './body-codec';
import type { OperationBinding } from './operation-binding';
import { SoapOperationWire } from './soap-operation-wire';

export class SoapOperation implements Operation {
  readonly name: string;
  readonly documentation: string | undefined;
  readonly method = undefined;
  readonly path = undefined;
  readonly port: string;
  readonly oneWay: boolean;
  readonly faults: readonly string[];
  readonly #binding: OperationBinding;
  readonly #createWire: () => SoapOperationWire;
  #wire: SoapOperationWire | undefined;

  constructor(binding: OperationBinding, schemas: SchemaSet, limits: Limits) {
    this.name = binding.name;
    this.documentation = binding.documentation;
    this.port = binding.port;
    this.oneWay = binding.response === undefined;
    this.faults = binding.faults.map(({ name }) => name);
    this.#binding = binding;
    this.#createWire = () => new SoapOperationWire(binding, schemas, limits);
  }

  get binding(): OperationBinding {
    return this.#binding;
  }

  get wire(): SoapOperationWire {
    return (this.#wire ??= this.#createWire());
  }

  sample(direction: Direction, options: SampleOptions = {}): unknown {
    checkOptionNames('sample', options, ['seed']);
    const codec = this.#codec(direction);
    return codec && sampleShape(codec.shape, { seed: options.seed ?? 1 });
  }

  arbitrary(direction: Direction): Arbitrary<unknown> {
    const codec = this.#codec(direction);
    if (codec === undefined)
      throw new UsageError(`${this.name} is one-way, so it has no response to generate.`);
    return arbitraryOf(codec.shape);
  }

  validate(direction: Direction, value: unknown): readonly Violation[] {
    const codec = this.#codec(direction);
    if (codec !== undefined) return codec.encode(value).violations;
    return value === undefined ? [] : [{ path: '', message: 'the operation is one-way, so it has no reply' }];
  }

  #codec(direction: Direction): BodyCodec | undefined {
    return this.wire[checkDirection(direction)]?.body;
  }
}
