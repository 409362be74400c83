export { EventMock, type OwnPublishOptions } from './event-mock';
export type { EventMockOptions } from './events/event-mock-options';
export { GrpcMock } from './grpc-mock';
export { HttpMock } from './http-mock';
export { mockFor } from './mock-for';
export type { Fallback, MockOptions } from './mock-options';
export { MockResponse, type PublicationOptions, type ReplyOptions } from './mock-response';
export { Mock } from './mock';
export { RSMock } from './rs-mock';
export type {
  MockRequest,
  ReplyFunction,
  RequestFunction,
  Serves,
  StreamEntry,
  StreamFunction,
  StubTypes,
} from './serving-types';
export type { PayloadIn, Speaking, StubsFor, TypedFrames, TypesIn } from './stub-types';
export { WSMock } from './ws-mock';
export type * as StubTyping from './stub-typing';
