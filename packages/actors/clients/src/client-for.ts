import type { Contract, Protocol } from '@rehearsal/contract';
import type { Client } from './client';
import type { ClientOptions } from './client-options';
import { GrpcClient } from './grpc-client';
import { RSClient } from './rs-client';
import { WSClient } from './ws-client';

const CLIENTS: Record<Protocol, new (contract: Contract, options: ClientOptions) => Client> = {
  soap: WSClient,
  rest: RSClient,
  // It refuses the contract, and says what that is for.
  events: RSClient,
  grpc: GrpcClient,
};

/** The client for a contract's format. With no contract, it speaks plain HTTP. */
export function clientFor(contract: Contract | undefined, options: ClientOptions = {}): Client {
  return contract ? new CLIENTS[contract.protocol](contract, options) : new RSClient(undefined, options);
}
