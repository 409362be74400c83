import type { Contract, Operation, Reading } from '@rehearsal/contract';
import type { Message } from '@rehearsal/core';
import type { WireRequest } from '@rehearsal/http';

/** A request that is ready to be sent. */
export interface PreparedCall {
  readonly contract: Contract;
  /** Undefined when the caller gave a method and a path. */
  readonly operation: Operation | undefined;
  readonly endpoint: URL;
  readonly request: WireRequest;
  /** If the request streams: the payloads of its frames, in place of a body. */
  readonly frames?: readonly Buffer[] | AsyncIterable<Buffer> | undefined;
}

export interface CompletedCall {
  readonly call: PreparedCall;
  readonly reply: Message;
  readonly reading: Reading;
}
