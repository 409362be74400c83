export { RSClient, WSClient } from '@rehearsal/clients';
export type { CallOptions, Client, ClientOptions, RestResult } from '@rehearsal/clients';
export type { FaultBuilder, FaultSelection, Hold, Injection } from '@rehearsal/faults';
export type { Auth, ClientTls, ServerTls } from '@rehearsal/http';
export { Interceptor } from '@rehearsal/interceptor';
export type { InterceptorOptions } from '@rehearsal/interceptor';
export { MockResponse, RSMock, WSMock } from '@rehearsal/mocks';
export type { Fallback, Mock, MockOptions, MockRequest, ReplyOptions } from '@rehearsal/mocks';
