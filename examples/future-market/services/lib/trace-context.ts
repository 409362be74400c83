import { AsyncLocalStorage } from 'node:async_hooks';

/** The `traceparent` of the request that is being served. */
export const traceContext = new AsyncLocalStorage<string | undefined>();

/** The headers that tie an outgoing call to that request. */
export function traceHeaders(): Record<string, string> {
  const traceparent = traceContext.getStore();
  return traceparent === undefined ? {} : { traceparent };
}
