/** A fault to raise. */
export interface Fault {
  /** A declared fault's name or that of its element; for REST, a status. Left out, the fault is undeclared. */
  readonly name?: string | number | undefined;
  /** A declared fault's content; for REST, the body. Left out, it is sampled. */
  readonly detail?: unknown;
  /** `Client` or `Sender`, `Server` or `Receiver` (the default), or a code of the service's own. */
  readonly code?: string | undefined;
  readonly reason?: string | undefined;
  /** For REST, the status of an undeclared fault. Default: 400 for the sender's fault, else 500. */
  readonly status?: number | undefined;
  /** @internal For `refuse`: the status, unless `status` gives one or the protocol sets it by the fault's code. */
  readonly suggestedStatus?: number | undefined;
}
