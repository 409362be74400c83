import type { Contract, Protocol } from '@rehearsal/contract';
import type { Mock } from './mock';
import type { MockOptions } from './mock-options';
import { RSMock } from './rs-mock';
import { WSMock } from './ws-mock';

type MockClass = new (name: string, contract: Contract, options: MockOptions) => Mock;

const MOCKS: Record<Protocol, MockClass> = { soap: WSMock, rest: RSMock };

/** The mock for a contract's format. With no contract, it serves plain HTTP. */
export function mockFor(name: string, contract: Contract | undefined, options: MockOptions = {}): Mock {
  return contract ? new MOCKS[contract.protocol](name, contract, options) : new RSMock(name, options);
}
