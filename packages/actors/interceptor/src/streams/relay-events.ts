import { codingNameOf, type Message } from '@rehearsal/core';
import {
  codingNamed,
  CompressedFraming,
  CompressingOutlet,
  EventStreamFraming,
  noteBrokenOff,
  relayFrames,
  RelayLog,
  type StreamEnd,
} from '@rehearsal/frames';
import type { Inflow, ServedCall } from '@rehearsal/transport';
import type { OpenedStream, StreamRoute } from './opened-stream';

const TOO_LATE = 'so a fault on its frames must be set before it opens.';

/** Whether a fault awaits the events of this request's reply, whose head then must not promise a length. */
export function mayChangeFrames({ plan }: StreamRoute, request: Message): boolean {
  return plan.awaitsFramesOf(request);
}

/** Why the bytes of a reply cannot be changed once its head has gone as it came. */
function obstacleOf({ headers }: Message): string | undefined {
  if (codingNameOf(headers) !== undefined) return `its stream is compressed as a whole, ${TOO_LATE}`;
  return headers['content-length'] === undefined ? undefined : `its stream states its length, ${TOO_LATE}`;
}

async function pass(
  { route, exchange, reply }: OpenedStream,
  source: Inflow,
  caller: ServedCall,
): Promise<StreamEnd> {
  const { plan, limits } = route;
  const mayChange = mayChangeFrames(route, exchange.request);
  const codingName = codingNameOf(reply.headers);
  const coding = mayChange ? codingNamed(codingName) : undefined;
  const compressing = coding && new CompressingOutlet(caller, coding);
  const events = new EventStreamFraming(limits.maxBodyBytes);
  const end = await relayFrames({
    source: source.body,
    outlet: compressing ?? caller,
    framing: codingName ? new CompressedFraming(events, codingName, coding ? 'plain' : 'compressed') : events,
    log: new RelayLog(exchange, false, limits),
    plan,
    obstacle: mayChange ? undefined : obstacleOf(reply),
  });
  // Node ends a broken HTTP/2 stream like any other.
  const isBroken = end === 'broke' || (end === 'ended' && !source.isWhole);
  if (isBroken && !caller.isAborted && !caller.isHalfClosed) noteBrokenOff(exchange.trace, reply);
  await compressing?.close(end === 'ended' && !isBroken);
  return end;
}

/**
 * Passes the body of an event stream on.
 * @param done Hears that the service has ended or broken off, and that all it sent has been written.
 */
export function relayEvents(
  opened: OpenedStream,
  events: Inflow,
  caller: ServedCall,
  done: () => void,
): void {
  pass(opened, events, caller)
    .then((end) => (end === 'ended' || end === 'broke' ? done() : caller.abort()))
    .catch((error: unknown) => {
      opened.route.plan.noteError(opened.exchange.request, error);
      caller.abort();
    });
}
