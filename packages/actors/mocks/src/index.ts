export { EventMock } from './event-mock';
export type { EventMockOptions } from './events/event-mock-options';
export { HttpMock } from './http-mock';
export { mockFor } from './mock-for';
export type { Fallback, MockOptions } from './mock-options';
export { MockResponse, type MockRequest, type ReplyOptions, type StreamFunction } from './mock-response';
export { Mock } from './mock';
export { RSMock } from './rs-mock';
export { WSMock } from './ws-mock';
