export {
  GrpcClient,
  RSClient,
  WSClient,
  type CallOptions,
  type Client,
  type ClientOptions,
  type GrpcClientOptions,
  type GrpcInput,
  type GrpcMetadata,
  type GrpcMethodOf,
  type GrpcTypesOf,
  type NotForGrpc,
  type PlainRequestOptions,
  type RestResult,
} from '@rehearsal/clients';
export type { FaultBuilder, FaultSelection, Hold, Injection } from '@rehearsal/faults';
export type {
  Auth,
  ClientTls,
  Compression,
  ConnectionOptions,
  GivenHeaders,
  ServerTls,
} from '@rehearsal/http';
export { Interceptor, type Interception, type InterceptorOptions } from '@rehearsal/interceptor';
export {
  GrpcMock,
  MockResponse,
  RSMock,
  WSMock,
  type Fallback,
  type HttpMock,
  type Mock,
  type MockOptions,
  type MockRequest,
  type OwnPublishOptions,
  type PublicationOptions,
  type ReplyFunction,
  type ReplyOptions,
  type RequestFunction,
  type Serves,
  type Speaking,
  type StreamEntry,
  type StreamFunction,
  type StubTypes,
  type StubTyping,
} from '@rehearsal/mocks';
export type { ListenOptions } from '@rehearsal/transport';
