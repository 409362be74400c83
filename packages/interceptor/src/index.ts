export { checkHttpFault } from './check-http-fault';
export { Interceptor, type Interception, type InterceptorOptions } from './interceptor';
export { targetOfMock, type Target } from './target';
