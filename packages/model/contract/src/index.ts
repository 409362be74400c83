export { below } from './below';
export { bodyMisfits } from './body-misfits';
export { checkDirection } from './check-direction';
export { Findings, type ContractDifference, type Sides } from './compatibility/findings';
export { formatContractDifferences } from './compatibility/format-contract-differences';
export { checkContractOptions, CONTRACT_OPTION_NAMES, type ContractOptions } from './contract-options';
export type { ContractTypes, OperationTypes, Untyped } from './contract-types';
export type {
  ContractWire,
  Fault,
  FaultValue,
  OperationWire,
  PreparedResponse,
  Reading,
  RequestReading,
  WriteOptions,
} from './contract-wire';
export type { Contract, Direction, Operation, SampleOptions } from './contract';
export { replaceBody } from './replace-body';
export type { SoapOptions, WsSecurity } from './soap-options';
export { isXmlName, isXmlText, xmlAttribute, xmlText } from './xml-text';
