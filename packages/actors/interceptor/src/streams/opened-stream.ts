import type { Limits, Message } from '@rehearsal/core';
import type { Exchange } from '@rehearsal/exchange';
import type { FaultPlan } from '@rehearsal/faults';

export interface StreamRoute {
  readonly plan: FaultPlan;
  readonly limits: Limits;
}

/** A stream whose request and reply head have passed, and are recorded. */
export interface OpenedStream {
  readonly route: StreamRoute;
  readonly exchange: Exchange;
  readonly reply: Message;
}
