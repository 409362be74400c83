export { loadContract, SoapFault } from '@rehearsal/contracts';
export type {
  Contract,
  ContractTypes,
  Direction,
  Fault,
  LoadOptions,
  Operation,
  OperationTypes,
  SampleOptions,
  SoapOptions,
  WsSecurity,
} from '@rehearsal/contracts';
