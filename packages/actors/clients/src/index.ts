export { clientFor } from './client-for';
export { callOptionsOf, type CallOptions, type ClientOptions } from './client-options';
export { Client } from './client';
export {
  GrpcClient,
  type GrpcClientOptions,
  type GrpcInput,
  type GrpcMetadata,
  type GrpcMethodOf,
  type GrpcTypesOf,
  type NotForGrpc,
} from './grpc-client';
export { RSClient, type PlainRequestOptions, type RestResult } from './rs-client';
export { WSClient } from './ws-client';
