import { STATUS_CODES } from 'node:http';
import type { Fault } from '@rehearsal/contract';
import type { WireResponse } from '@rehearsal/http';
import { UsageError } from '@rehearsal/support';

export function statusOfFault({ status, code = '' }: Fault): number {
  if (status === undefined) return /^(Client|Sender)/.test(code) ? 400 : 500;
  if (Number.isInteger(status) && status >= 200 && status <= 599) return status;
  throw new UsageError(`A fault's status is a whole number from 200 to 599, not ${String(status)}.`);
}

/** A fault that has no body of its own, as RFC 9457 problem details. */
export function problemReply(fault: Fault): WireResponse {
  const status = statusOfFault(fault);
  const problem = { title: STATUS_CODES[status] ?? 'Error', status, detail: fault.reason };
  return {
    status,
    headers: { 'content-type': 'application/problem+json' },
    body: Buffer.from(JSON.stringify(problem)),
  };
}
