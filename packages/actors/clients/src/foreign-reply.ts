import { citing, type Message } from '@rehearsal/core';
import { headerOf, printableUrl } from '@rehearsal/http';
import { formatValue, ProtocolError } from '@rehearsal/support';
import type { CompletedCall } from './prepared-call';

function adviceFor({ status, headers }: Message): string {
  if (status === 401 || status === 403) return ' Give credentials with the auth option.';
  const location = headerOf(headers, 'location');
  return location === undefined ? '' : ` It redirects to ${printableUrl(location)}; make that the endpoint.`;
}

/** For an answer that is not in the client's protocol, such as a proxy's error page. */
export function foreignReply(
  { call, reply, reading }: CompletedCall,
  protocol: string,
  problem: string,
): ProtocolError {
  const type = headerOf(reply.headers, 'content-type') ?? 'no content type';
  const text = reply.redactor.text(reading.text ?? reply.raw.toString('utf8', 0, 2000)).trim();
  const answer = `HTTP ${String(reply.status)} (${type})`;
  const error = new ProtocolError(
    `${printableUrl(call.endpoint)} answered ${String(reply.operation)} with ${answer}, which is not a ${protocol} reply: ` +
      `${problem}${adviceFor(reply)}${text === '' ? '' : `\n\nIt begins ${formatValue(text, 300)}`}`,
  );
  return citing(error, reply);
}
