export {
  loadWriterSchema,
  schemasContract,
  type RegisteredSchema,
  type WriterSchema,
} from '@rehearsal/asyncapi';
export { plainHttpContract } from '@rehearsal/openapi';
export {
  checkProtocol,
  compileReplyCheck,
  faultOf,
  inputOf,
  replyCheckScript,
  wordingOf,
} from './ask-format';
export { compareContracts } from './compare-contracts';
export { isContractFile } from './is-contract-file';
export { plainGrpcContract, readsGrpc } from './plain-grpc-contract';
export { readContract } from './read-contract';
export { readPublishedContract } from './read-published-contract';
export { RunContractWriter } from './run-contract-writer';
export { servicesOf } from './services-of';
export { typeScriptOf } from './typescript-of';
export { askContract, GrpcError, NoReflection } from '@rehearsal/protobuf';
