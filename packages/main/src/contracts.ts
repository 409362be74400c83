export { loadContract, SoapFault } from '@rehearsal/contracts';
export type {
  Contract,
  ContractTypes,
  Direction,
  Fault,
  ContractOptions,
  Operation,
  OperationTypes,
  SoapOptions,
  WsSecurity,
} from '@rehearsal/contracts';
