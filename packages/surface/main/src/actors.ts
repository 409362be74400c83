export {
  GrpcClient,
  RSClient,
  WSClient,
  type CallOptions,
  type Client,
  type ClientOptions,
  type GrpcClientOptions,
  type GrpcInput,
  type RestResult,
} from '@rehearsal/clients';
export type { FaultBuilder, FaultSelection, Hold, Injection } from '@rehearsal/faults';
export type { Auth, ClientTls, ServerTls } from '@rehearsal/http';
export { Interceptor, type InterceptorOptions } from '@rehearsal/interceptor';
export {
  GrpcMock,
  MockResponse,
  RSMock,
  WSMock,
  type Fallback,
  type Mock,
  type MockOptions,
  type MockRequest,
  type ReplyOptions,
  type StreamFunction,
} from '@rehearsal/mocks';
