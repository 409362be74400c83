export { EventMock } from './event-mock';
export type { EventMockOptions } from './events/event-mock-options';
export { GrpcMock } from './grpc-mock';
export { HttpMock } from './http-mock';
export { mockFor } from './mock-for';
export type { Fallback, MockOptions } from './mock-options';
export {
  MockResponse,
  type MockRequest,
  type PublicationOptions,
  type ReplyFunction,
  type ReplyOptions,
  type RequestFunction,
  type StreamEntry,
  type StreamFunction,
} from './mock-response';
export { Mock } from './mock';
export { RSMock } from './rs-mock';
export { WSMock } from './ws-mock';
