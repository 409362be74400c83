import { codingNamed, CompressingOutlet, writeEvent } from '@rehearsal/frames';
import { NO_BODY, type WireResponse } from '@rehearsal/http';
import { rawHeadersOf } from '@rehearsal/transport';
import type { CheckedOptions } from '../mock-response';
import type { Closing, MockStream, StreamOpening } from './mock-stream';

export function eventStreamHead({ compress, headers: given }: CheckedOptions): WireResponse {
  const headers = {
    'content-type': 'text/event-stream',
    'cache-control': 'no-cache',
    ...(compress && { 'content-encoding': compress }),
    ...given,
  };
  return { status: 200, headers, body: NO_BODY };
}

/** Answers with the head of a stream of server-sent events. */
export function openEventStream({ call, options, dress, onClose }: StreamOpening): MockStream {
  const head = dress(eventStreamHead(options));
  const coding = call.head.method === 'HEAD' ? undefined : codingNamed(options.compress);
  const compressing = coding && new CompressingOutlet(call, coding);
  const outlet = compressing ?? call;
  const close = async (how: Closing): Promise<void> => {
    const isWhole = how === 'finished' || how === 'reset';
    if (compressing) await compressing.close(isWhole);
    if (isWhole) call.end();
    else call.abort();
  };
  call.respond({ status: head.status, rawHeaders: rawHeadersOf(head.headers) });
  call.onAbort(onClose);
  return {
    head,
    hasFields: true,
    send(frame) {
      const hasRoom = outlet.write(writeEvent(frame));
      return hasRoom ? Promise.resolve() : new Promise((resolve) => outlet.onDrain(resolve));
    },
    close: (how) => void close(how),
  };
}
