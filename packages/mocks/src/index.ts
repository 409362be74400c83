export { Mock } from './mock';
export type { Fallback, MockOptions } from './mock-options';
export { MockResponse, type MockRequest, type ReplyOptions, type RequestFunction } from './mock-response';
export { RSMock } from './rs-mock';
export { WSMock } from './ws-mock';
