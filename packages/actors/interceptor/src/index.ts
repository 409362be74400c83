export { checkHttpFault } from './check-http-fault';
export { Interceptor, type Interception, type InterceptorOptions } from './interceptor';
export { serviceAt, targetOfMock, type Target } from './target';
