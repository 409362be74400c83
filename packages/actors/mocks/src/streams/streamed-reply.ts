import type { Operation } from '@rehearsal/contract';
import type { Headers } from '@rehearsal/core';
import type { RequestHead } from '@rehearsal/transport';

/** A reply that is not written at once. */
export abstract class StreamedReply {
  /** Those of its own that it will send. */
  abstract get headers(): Headers;

  /** Throws if it cannot answer this request. */
  abstract check(head: RequestHead, operation: Operation | undefined): void;
}
