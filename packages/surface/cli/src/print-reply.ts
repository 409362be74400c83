import type { ClientOptions } from '@rehearsal/clients';
import type { Operation } from '@rehearsal/contract';
import { formatViolations, HEADER_ITEMS_FIELD, plainValue, Trace, type Message } from '@rehearsal/core';
import { framedWireOf, printedValue } from './printed-value';
import { formatJson, type Terminal } from './terminal';

function noteViolations(subject: string, { violations, redactor }: Message, terminal: Terminal): void {
  if (violations.length > 0)
    terminal.note(`${subject} does not fit the contract:\n${formatViolations(violations, redactor)}`);
}

/** For a reply that streams: each frame is a line, for as long as they come and somebody reads them. */
export function printingFrames(
  operation: Operation,
  timeout: number | undefined,
  terminal: Terminal,
): ClientOptions {
  const trace = new Trace({ maxMessages: Number.MAX_SAFE_INTEGER });
  let printed = 0;
  trace.feed.subscribe((frame) => {
    if (!frame?.stream || frame.isFromCaller || frame.id <= printed) return;
    printed = frame.id;
    const { kind, violations } = frame;
    const body = printedValue(operation, frame.body?.value);
    if (terminal.json || body !== undefined)
      terminal.line({ kind, body, violations }, () => formatJson(body, 0));
    noteViolations('A frame', frame, terminal);
  });
  return { trace, timeout: timeout ?? Infinity, signal: terminal.unreadSignal };
}

export function printReply(operation: Operation, reply: Message, terminal: Terminal): void {
  const { kind, status, headers, trailers, failed, violations } = reply;
  const framed = framedWireOf(operation);
  const body = printedValue(operation, reply.body?.value);
  const parts = framed
    ? { failed, trailers }
    : { [HEADER_ITEMS_FIELD]: plainValue(reply[HEADER_ITEMS_FIELD]) };
  const whole = { kind, status, headers, ...parts, body, violations };
  // After frames, a failure's body would pass for one more.
  if (framed?.streams.response) {
    if (terminal.json) terminal.line(whole, String);
  } else if (terminal.json || body !== undefined) terminal.result(whole, () => formatJson(body));
  noteViolations('The reply', reply, terminal);
}
