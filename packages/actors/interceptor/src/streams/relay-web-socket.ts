import type { Duplex } from 'node:stream';
import { outletOf, relayFrames, RelayLog, WebSocketFraming, type StreamEnd } from '@rehearsal/frames';
import { breakOffWhenSent, passBreak } from '@rehearsal/transport';
import type { OpenedStream } from './opened-stream';

/** Ends `to` as `from` was ended, once all that `from` sent has passed. */
async function passEnd(
  from: Duplex,
  to: Duplex,
  forth: Promise<StreamEnd>,
  back: Promise<StreamEnd>,
): Promise<void> {
  const end = await forth;
  if (end === 'cut') for (const socket of [to, from]) breakOffWhenSent(socket, 'close');
  if (end === 'ended') to.end();
  // A side that has closed its half may yet go away altogether.
  if (end === 'broke' || (end === 'ended' && (await back) === 'left')) passBreak(from, to);
}

/** Passes a WebSocket on in both directions, until both have ended or one side breaks it off. */
export function relayWebSocket(
  { route, exchange, reply }: OpenedStream,
  caller: Duplex,
  service: Duplex,
): void {
  const { plan, limits } = route;
  const relay = (source: Duplex, sink: Duplex): Promise<StreamEnd> => {
    source.allowHalfOpen = true;
    const framing = new WebSocketFraming(reply.headers, source === caller, limits.maxBodyBytes);
    const log = new RelayLog(exchange, source === caller, limits);
    return relayFrames({ source, outlet: outletOf(sink), framing, log, plan });
  };
  const [up, down] = [relay(caller, service), relay(service, caller)];
  Promise.all([passEnd(caller, service, up, down), passEnd(service, caller, down, up)]).catch(
    (error: unknown) => {
      plan.noteError(exchange.request, error);
      for (const socket of [caller, service]) socket.destroy();
    },
  );
}
