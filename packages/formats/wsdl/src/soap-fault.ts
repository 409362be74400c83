import type { Item, Redactor } from '@rehearsal/core';
import { formatValue, RehearsalError } from '@rehearsal/support';
import type { FaultValue } from './messages/fault-value';

interface FaultContext {
  readonly operation: string;
  readonly status: number;
  readonly detail?: Item | undefined;
  readonly redactor: Redactor;
}

function describe(
  { name, code, subcodes = [], reason, detail }: FaultValue,
  { operation, redactor }: FaultContext,
): string {
  const what = name === undefined ? 'a fault' : `the fault ${name}`;
  const summary = `${operation} failed with ${what} (${[code, ...subcodes].join('/')}): ${redactor.text(reason)}`;
  return detail === undefined
    ? summary
    : `${summary}\n  detail: ${formatValue(redactor.value(detail, 'detail'))}`;
}

/** The service answered with a SOAP fault. */
export class SoapFault extends RehearsalError {
  override name = 'SoapFault';
  /** Without its prefix: `Client` or `Server` in SOAP 1.1, `Sender` or `Receiver` in 1.2, or the service's own. */
  readonly code: string;
  /** SOAP 1.2's subcodes, outermost first. */
  readonly subcodes: readonly string[];
  readonly reason: string;
  /** Plain data: a declared fault's content, typed by its schema; otherwise the detail's children, by name. */
  readonly detail: unknown;
  /** The detail with nothing lost. */
  readonly detailItem: Item | undefined;
  /** Which of the operation's declared faults it is, if any. */
  readonly faultName: string | undefined;
  /** The HTTP status that it came with. */
  readonly status: number;

  /** @internal */
  constructor(fault: FaultValue, context: FaultContext) {
    super(describe(fault, context));
    this.code = fault.code;
    this.subcodes = fault.subcodes ?? [];
    this.reason = fault.reason;
    this.detail = fault.detail;
    this.detailItem = context.detail;
    this.faultName = fault.name;
    this.status = context.status;
    // These hold the real values, and Node prints an error's enumerable fields.
    Object.defineProperties(this, { reason: { enumerable: false }, detail: { enumerable: false } });
  }
}
