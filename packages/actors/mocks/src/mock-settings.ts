import type { Limits, Trace } from '@rehearsal/core';
import type { Exchange } from '@rehearsal/exchange';
import type { WireRequest } from '@rehearsal/http';
import type { Cors } from './cors';
import type { MockOptions } from './mock-options';

/** Hears of each request as it is recorded. `earlier` is the exchange of the actor of ours that sent it, if any. */
export type MockObserver = (exchange: Exchange, request: WireRequest, earlier: Exchange | undefined) => void;

/** What stays the same through a mock's resets. */
export interface MockSettings {
  readonly name: string;
  readonly path: string;
  readonly hasContract: boolean;
  readonly trace: Trace;
  readonly limits: Limits;
  readonly cors: Cors;
  readonly options: MockOptions;
  readonly observers: ReadonlySet<MockObserver>;
}
