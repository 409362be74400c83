import type { Contract, Protocol } from '@rehearsal/contract';
import { GrpcMock } from './grpc-mock';
import type { HttpMock } from './http-mock';
import type { MockOptions } from './mock-options';
import { RSMock } from './rs-mock';
import { WSMock } from './ws-mock';

type MockClass = new (name: string, contract: Contract, options: MockOptions) => HttpMock;

// An RSMock refuses a contract of events, and says what that is for.
const MOCKS: Record<Protocol, MockClass> = { soap: WSMock, rest: RSMock, events: RSMock, grpc: GrpcMock };

/** The mock for a contract's format. With no contract, it serves plain HTTP. */
export function mockFor(name: string, contract: Contract | undefined, options: MockOptions = {}): HttpMock {
  return contract ? new MOCKS[contract.protocol](name, contract, options) : new RSMock(name, options);
}
