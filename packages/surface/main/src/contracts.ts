export { loadContract, type ContractSource } from '@rehearsal/exchange';
export type { GrpcCode } from '@rehearsal/http';
export { GrpcError } from '@rehearsal/protobuf';
export { SoapFault } from '@rehearsal/wsdl';
export type {
  Contract,
  ContractOptions,
  ContractTypes,
  Direction,
  Fault,
  FormatOptions,
  InteractionStyle,
  Operation,
  OperationTypes,
  Protocol,
  SampleOptions,
  SoapOptions,
  Untyped,
  WsSecurity,
} from '@rehearsal/contract';
