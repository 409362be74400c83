export { loadContract } from '@rehearsal/exchange';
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
