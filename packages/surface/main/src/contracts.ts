export { loadContract } from '@rehearsal/exchange';
export type { GrpcCode } from '@rehearsal/http';
export { GrpcError } from '@rehearsal/protobuf';
export { SoapFault } from '@rehearsal/wsdl';
export type {
  Contract,
  ContractOptions,
  ContractTypes,
  Direction,
  Fault,
  Operation,
  OperationTypes,
  SoapOptions,
  WsSecurity,
} from '@rehearsal/contract';
