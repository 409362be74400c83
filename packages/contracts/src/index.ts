export type { Contract, Direction, Operation, SampleOptions } from './contract';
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
export { checkContractOptions, type ContractOptions } from './contract-options';
export type { SoapOptions, WsSecurity } from './soap-options';
export { parseJson } from './openapi/json/parse-json';
export { writeJson } from './openapi/json/write-json';
export { compileJsonSchema, compileJsonSchemaForPatterns } from './openapi/schema/compile-json-schema';
export { SoapFault } from './soap/soap-fault';
export type { ContractTypes, OperationTypes, Untyped } from './contract-types';
export { loadContract } from './load-contract';
export { loadPublishedContract } from './load-published-contract';
export { plainHttpContract } from './plain-http/plain-http-contract';
export { compareContracts } from './compatibility/compare-contracts';
export type { ContractDifference } from './compatibility/findings';
export { formatContractDifferences } from './compatibility/format-contract-differences';
export { typeScriptOf } from './typescript/typescript-of';
export { RestOperation } from './openapi/rest-operation';
