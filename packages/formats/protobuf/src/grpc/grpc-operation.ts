import { BaseOperation, type Codecs, type Operation } from '@rehearsal/contract';
import type { Limits } from '@rehearsal/core';
import { lazy } from '@rehearsal/support';
import { commentOf } from '../schema/comments';
import { GrpcRequestCodec, GrpcResponseCodec } from './grpc-codecs';
import { GrpcOperationWire } from './grpc-operation-wire';
import type { Procedure } from './procedure';
import type { Statuses } from './statuses';

export class GrpcOperation extends BaseOperation implements Operation {
  readonly documentation: string | undefined;
  readonly method = undefined;
  readonly path = undefined;
  readonly port = undefined;
  /** A `.proto` file declares none. */
  readonly faults: readonly string[] = [];
  readonly #procedure: Procedure;
  readonly #codecs: () => Codecs;
  readonly #wire: GrpcOperationWire;

  constructor(procedure: Procedure, statuses: Statuses, limits: Limits) {
    const { name, streams, descriptor } = procedure;
    super(name, streams.request || streams.response ? 'stream' : 'call');
    this.documentation = descriptor && commentOf(descriptor);
    this.#procedure = procedure;
    this.#codecs = lazy(() => ({
      request: new GrpcRequestCodec(procedure),
      response: new GrpcResponseCodec(procedure, statuses),
    }));
    this.#wire = new GrpcOperationWire(procedure, statuses, limits);
  }

  get route(): undefined {
    return undefined;
  }

  override get names(): readonly string[] {
    return [this.name, ...this.#procedure.otherNames];
  }

  get procedure(): Procedure {
    return this.#procedure;
  }

  get codecs(): Codecs {
    return this.#codecs();
  }

  get wire(): GrpcOperationWire {
    return this.#wire;
  }
}
