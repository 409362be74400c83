import { BaseOperation, type Operation } from '@rehearsal/contract';
import type { Limits } from '@rehearsal/core';
import { lazy } from '@rehearsal/support';
import type { SchemaSet } from '@rehearsal/xsd';
import { SoapOperationWire } from './http-binding/soap-operation-wire';
import type { OperationBinding } from './messages/operation-binding';
import { SoapRequestCodec, SoapResponseCodec, type SoapCodecs } from './messages/soap-codecs';

export class SoapOperation extends BaseOperation implements Operation {
  readonly documentation: string | undefined;
  readonly method = undefined;
  readonly path = undefined;
  readonly port: string;
  readonly faults: readonly string[];
  readonly #binding: OperationBinding;
  readonly #codecs: () => SoapCodecs;
  readonly #wire: () => SoapOperationWire;

  constructor(binding: OperationBinding, schemas: SchemaSet, limits: Limits) {
    super(binding.name, binding.response === undefined ? 'one-way' : 'call');
    this.documentation = binding.documentation;
    this.port = binding.port;
    this.faults = binding.faults.map(({ name }) => name);
    this.#binding = binding;
    this.#codecs = lazy(() => ({
      request: new SoapRequestCodec(binding, schemas),
      response: new SoapResponseCodec(binding, schemas),
    }));
    this.#wire = lazy(() => new SoapOperationWire(binding, this.codecs, limits));
  }

  get route(): undefined {
    return undefined;
  }

  get binding(): OperationBinding {
    return this.#binding;
  }

  get codecs(): SoapCodecs {
    return this.#codecs();
  }

  get wire(): SoapOperationWire {
    return this.#wire();
  }
}
