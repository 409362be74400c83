import type { ClientRequest, IncomingMessage } from 'node:http';
import {
  announce,
  isAttendedAt,
  type Arrival,
  type Exchange,
  type ReceivedResponse,
} from '@rehearsal/exchange';
import { connectionFailure, printableUrl, textResponse, type WireRequest } from '@rehearsal/http';
import { messageOf } from '@rehearsal/support';
import { readPieces, writeResponse, type BodyEnd } from '@rehearsal/transport';
import type { Route } from './route';

export const CALLER_LEFT = 'the caller hung up before the reply';

export interface UpstreamListener {
  /** The head of the reply has come. */
  replying?(reply: IncomingMessage): void;
  /** @param end Unless `whole`, the body is only its beginning. */
  replied(response: ReceivedResponse<Buffer[]>, end: BodyEnd): void;
  /** There will be no reply; `problem` is a sentence. */
  failed(problem: string): void;
}

/** Tells the target of the request, if that is a server of ours. One known only by its URL may share the trace. */
function announceOn(upstream: ClientRequest, route: Route, request: WireRequest, exchange: Exchange): void {
  const { endpoint, mock } = route.target;
  if (mock === undefined && !isAttendedAt(route.trace, Number(endpoint.port))) return;
  upstream.once('socket', (socket) => {
    const connected = (): void => {
      const withdraw = announce(mock?.trace ?? route.trace, request, exchange, socket);
      if (withdraw) upstream.once('response', withdraw).once('close', withdraw);
    };
    if (socket.connecting) socket.once('connect', connected);
    else connected();
  });
}

function send(
  route: Route,
  arrival: Arrival,
  request: WireRequest,
  exchange: Exchange,
  listener: UpstreamListener,
): void {
  const { endpoint, door } = route.target;
  const addressed = route.addressed(request);
  let hasReply = false;
  route.forwarder.follow(door?.life());
  route.forwarder.send(endpoint, addressed, arrival, (upstream) => {
    announceOn(upstream, route, addressed, exchange);
    upstream.on('finish', () => exchange.noteDelivered());
    upstream.on('error', (error) => {
      if (hasReply) return;
      const fail = (): void =>
        listener.failed(connectionFailure(printableUrl(endpoint), error, 'targetTls').message);
      if (door && !arrival.outgoing.destroyed) void door.afterFailure().then(fail, fail);
      else fail();
    });
    upstream.on('response', (reply) => {
      hasReply = true;
      const { statusCode: status = 0, headers } = reply;
      readPieces(reply, route.limits.maxBodyBytes, (body, end) =>
        listener.replied({ status, headers, body }, end),
      );
      listener.replying?.(reply);
    });
  });
}

/** Sends one request to the target, as soon as that can listen, and tells the listener once how it ended. */
export function callUpstream(...call: Parameters<typeof send>): void {
  const [route, , , , listener] = call;
  const go = (): void => send(...call);
  const held = route.target.door?.hold(route.parties.fromService);
  if (held) held.then(go).catch((error: unknown) => listener.failed(messageOf(error)));
  else go();
}

/** Tells the caller, if it is still there, that the target could not be called. */
export function reportFailure({ outgoing }: Arrival, exchange: Exchange, problem: string): void {
  if (outgoing.destroyed) return exchange.finish('aborted', CALLER_LEFT);
  exchange.finish('failed', problem);
  writeResponse(outgoing, textResponse(502, `The interceptor could not pass this request on: ${problem}`));
}
