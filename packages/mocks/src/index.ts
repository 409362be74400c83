export { EventMock } from './event-mock';
export { Mock } from './mock';
export type { Fallback, MockOptions } from './mock-options';
export {
  MockResponse,
  type MockRequest,
  type PublicationOptions,
  type ReplyOptions,
  type RequestFunction,
} from './mock-response';
export { RSMock } from './rs-mock';
export { WSMock } from './ws-mock';
