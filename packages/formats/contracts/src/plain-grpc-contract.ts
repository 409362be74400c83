import type { Contract } from '@rehearsal/contract';
import type { Limits } from '@rehearsal/core';
import { GrpcContract } from '@rehearsal/protobuf';

/** For gRPC with no contract: a method goes by its path, and its messages are bytes. */
export function plainGrpcContract(limits: Limits): Contract {
  return new GrpcContract(undefined, limits);
}

/** Whether gRPC calls are read by this contract. A service with any other may still serve them on its port. */
export function readsGrpc(contract: Contract): boolean {
  return contract.protocol === 'grpc';
}
