import type { Item } from '@rehearsal/core';

/** The value of a SOAP fault's body. */
export interface FaultValue {
  /** The declared fault that it is, if any. */
  readonly name?: string;
  /** Without its prefix, such as `Client` or `Sender`. */
  readonly code: string;
  readonly subcodes?: readonly string[];
  readonly reason: string;
  readonly detail?: Item['value'];
}
