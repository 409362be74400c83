import type { Contract } from '@rehearsal/contract';
import { GrpcContract } from '@rehearsal/protobuf';

/** The full names of a gRPC contract's services, as `file#name` and the health service take them. Other contracts have none. */
export function servicesOf(contract: Contract | undefined): string[] {
  const services = contract instanceof GrpcContract ? contract.schema?.services : undefined;
  return services?.map(({ typeName }) => typeName) ?? [];
}
