import type { IncomingMessage, ServerResponse } from 'node:http';
import { KEPT_IN_PART, type MessageFate } from '@rehearsal/core';
import type { Arrival, Exchange } from '@rehearsal/exchange';
import { bodyTooLarge, type WireRequest } from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import type { BodyEnd } from '@rehearsal/transport';
import { downstreamHeaders } from './forwarder';
import type { Route } from './route';
import { callUpstream, reportFailure } from './upstream-call';

/** What became of a reply that could not be read whole. */
export function fateOfPartial(
  end: BodyEnd,
  callerLeft: boolean,
  maxBodyBytes: number,
): MessageFate | undefined {
  if (end === 'whole') return undefined;
  if (end === 'too-large') return { note: `${KEPT_IN_PART}. ${bodyTooLarge(maxBodyBytes).message}` };
  if (callerLeft) return { outcome: 'aborted', note: 'the caller hung up during the reply' };
  return { outcome: 'failed', note: 'the service hung up during its reply' };
}

function stream(reply: IncomingMessage, outgoing: ServerResponse): void {
  const length = Number(reply.headers['content-length']);
  let size = 0;
  outgoing.sendDate = false;
  try {
    outgoing.writeHead(reply.statusCode ?? 502, reply.statusMessage, downstreamHeaders(reply));
  } catch {
    // A head that Node reads but will not write cannot be passed on.
    return void outgoing.destroy();
  }
  reply.on('data', (chunk: Buffer) => {
    size += chunk.length;
    // Ending apart from the last piece would cost one more system call.
    if (size === length) return void outgoing.end(chunk);
    if (outgoing.write(chunk)) return;
    reply.pause();
    outgoing.once('drain', () => reply.resume());
  });
  // A stream of events may send its head long before its first byte.
  if (length >= 0) return;
  void clock.nextTurn().then(() => size === 0 && !reply.complete && outgoing.flushHeaders());
}

/** Passes a request on, and its reply back piece by piece as it comes. */
export function relayStreaming(
  route: Route,
  arrival: Arrival,
  request: WireRequest,
  exchange: Exchange,
): void {
  const { outgoing } = arrival;
  callUpstream(route, arrival, request, exchange, {
    replying: (reply) => stream(reply, outgoing),
    failed: (problem) => reportFailure(arrival, exchange, problem),
    replied: (response, end) => {
      const fate = fateOfPartial(end, outgoing.destroyed, route.limits.maxBodyBytes);
      const reply = exchange.recordReply(response, route.reader.replyTo(undefined), fate);
      if (end === 'cut-off') outgoing.destroy();
      else outgoing.end();
      route.plan.notePassed(exchange.request);
      route.plan.notePassed(reply);
      exchange.finish();
    },
  });
}
