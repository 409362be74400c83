import { citing, type Message } from '@rehearsal/core';
import type { GrpcCode } from '@rehearsal/http';
import { ConnectionError, ProtocolError, TimeoutError } from '@rehearsal/support';

/** In the order of their numbers. */
const HTTP2_ERRORS = [
  ...['NO_ERROR', 'PROTOCOL_ERROR', 'INTERNAL_ERROR', 'FLOW_CONTROL_ERROR', 'SETTINGS_TIMEOUT'],
  ...['STREAM_CLOSED', 'FRAME_SIZE_ERROR', 'REFUSED_STREAM', 'CANCEL', 'COMPRESSION_ERROR'],
  ...['CONNECT_ERROR', 'ENHANCE_YOUR_CALM', 'INADEQUATE_SECURITY', 'HTTP_1_1_REQUIRED'],
];

const STATUS_OF_RESET: Readonly<Record<string, string>> = {
  REFUSED_STREAM: 'UNAVAILABLE',
  CANCEL: 'CANCELLED',
  ENHANCE_YOUR_CALM: 'RESOURCE_EXHAUSTED',
  INADEQUATE_SECURITY: 'PERMISSION_DENIED',
};

/** The call's own deadline, noticed on our side. */
export class DeadlinePassed extends TimeoutError {
  readonly code: GrpcCode = 'DEADLINE_EXCEEDED';

  constructor(address: string, timeout: number, hasAnswered: boolean) {
    const what = hasAnswered ? 'finish its reply' : 'answer';
    super(`${address} did not ${what} within ${timeout} ms (the timeout option).`);
  }
}

export function streamReset(address: string, code: number): ConnectionError {
  const name = HTTP2_ERRORS[code] ?? `code ${code}`;
  const status = STATUS_OF_RESET[name] ?? 'INTERNAL';
  return new ConnectionError(
    `${address} broke the call off with no status, by RST_STREAM with ${name}. gRPC's own clients report that as ${status}.`,
  );
}

/** @param what Such as `A message`. */
export function unreadable(what: string, message: Message, problem: string): ProtocolError {
  const text = `${what} of ${String(message.operation)} cannot be read. ${message.redactor.text(problem)}`;
  return citing(new ProtocolError(text), message);
}
