export { GrpcContract } from './grpc/grpc-contract';
export { GrpcError } from './grpc/grpc-error';
export type { StatusValue } from './grpc/statuses';
export { PROTOBUF } from './protobuf-format';
export { askContract } from './reflection/ask-contract';
export { NoReflection } from './reflection/ask-server';
export { loadPayloadMessages, type PayloadMessage } from './payload-messages';
