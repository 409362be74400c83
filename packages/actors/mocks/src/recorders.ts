import type { Exchange } from '@rehearsal/exchange';

/** Where a mock records a stream. In its own trace it leaves that to an interceptor, which knows what faults did. */
export function recordersOf(exchange: Exchange): Exchange[] {
  return [...(exchange.isRelayed ? [] : [exchange]), ...exchange.mirrors];
}
