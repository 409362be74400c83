import { codingNameOf, type Limits, type Message, type Trace } from '@rehearsal/core';
import type { WireResponse } from '@rehearsal/http';
import { FrameLog, isLogged } from '../frame-log';
import { CompressedFraming } from './compressed-framing';
import { EventStreamFraming } from './event-stream-framing';

export interface EventRecorder {
  write(chunk: Buffer): void;
  /**
   * Resolves once all is recorded.
   * @param isBySender False if the receiver hung up, which may be anywhere.
   */
  end(isBySender: boolean): Promise<void>;
}

/**
 * Records the events of a reply, from those in its body on, unless a mock or an interceptor of the same trace does.
 */
export function recordEvents(
  trace: Trace,
  request: Message,
  { headers, body }: WireResponse,
  limits: Limits,
): EventRecorder {
  if (isLogged(request)) return { write: () => undefined, end: () => Promise.resolve() };
  const log = new FrameLog({ trace, request }, false, limits);
  const events = new EventStreamFraming(limits.maxBodyBytes);
  const coding = codingNameOf(headers);
  const framing = coding === undefined ? events : new CompressedFraming(events, coding, 'plain');
  const read = async (chunk: Buffer): Promise<void> => {
    log.noteBytes();
    for await (const { frame, problem } of framing.split(chunk)) {
      if (frame) log.record(frame);
      if (problem !== undefined) log.recordUnreadable(problem);
    }
  };
  let reading = body.length > 0 ? read(body) : Promise.resolve();
  return {
    write: (chunk) => void (reading = reading.then(() => read(chunk))),
    async end(isBySender) {
      await reading;
      if (isBySender && framing.isInsideFrame) log.recordUnfinished();
      framing.finish();
    },
  };
}
