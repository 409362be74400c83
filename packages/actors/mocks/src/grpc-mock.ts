import type { ContractTypes, Untyped } from '@rehearsal/contract';
import { checkContractSource, type ContractSource } from '@rehearsal/exchange';
import { UsageError } from '@rehearsal/support';
import { checkGrpcOptions } from './grpc/check-grpc-options';
import { openGrpcFallback } from './grpc/grpc-fallbacks';
import { openGrpcFront } from './grpc/grpc-front';
import { GrpcService } from './grpc/grpc-service';
import { HttpMock } from './http-mock';
import { checkMockOptions, type MockOptions } from './mock-options';
import type { Serving } from './serving';
import type { Speaking, StubsFor, TypedFrames } from './stub-types';

const GRPC_SERVING: Serving = {
  checkOptions: checkGrpcOptions,
  createService: (settings, contract) => new GrpcService(settings, contract),
  openFallback: openGrpcFallback,
  openFront: openGrpcFront,
};

function atRoot(options: MockOptions): MockOptions {
  const { path, cors, fallback } = checkMockOptions(options);
  if (typeof fallback === 'object' && 'passTo' in fallback && fallback.http2 === false)
    throw new UsageError('fallback.http2 cannot be false, since gRPC needs HTTP/2.');
  if (path !== undefined)
    throw new UsageError("A GrpcMock takes no path, since a gRPC call's path is its method's name.");
  if (cors !== undefined) throw new UsageError('A GrpcMock takes no cors, since no page can call gRPC.');
  return { ...options, path: '/' };
}

/** A gRPC server made from its `.proto` files alone. It also answers for health and reflection. */
export class GrpcMock<Types extends ContractTypes<Types> = Untyped> extends HttpMock {
  constructor(name: string, proto: ContractSource, options: Omit<MockOptions, 'path' | 'cors'> = {}) {
    super(name, checkContractSource(`The GrpcMock "${name}"`, proto), 'grpc', atRoot(options), GRPC_SERVING);
  }

  /** Adds stubs. They are checked against the contract at once, or by `start()` if that is still to load it. */
  returnFor<Name extends (keyof Types & string) | 'Health/Check' | 'Health/Watch', Told extends unknown[]>(
    operation: Name,
    ...responses: StubsFor<Told, Speaking<'grpc', Types> & TypedFrames, Name>
  ): this {
    return this.addStubs(operation, responses);
  }
}
