import type { Headers, Limits, Message, Trace } from '@rehearsal/core';
import { FrameLog, isLogged } from '../frame-log';
import { codingNameOf, CompressedFraming } from './compressed-framing';
import { EventStreamFraming } from './event-stream-framing';

export interface EventRecorder {
  write(chunk: Buffer): void;
  end(): void;
}

/** Records the events that a client receives, unless a mock or an interceptor of the same trace does. */
export function recordEvents(
  trace: Trace,
  request: Message,
  replyHeaders: Headers,
  limits: Limits,
): EventRecorder {
  if (isLogged(request)) return { write: () => undefined, end: () => undefined };
  const log = new FrameLog({ trace, request }, false, limits);
  const events = new EventStreamFraming(limits.maxBodyBytes);
  const coding = codingNameOf(replyHeaders);
  const framing = coding === undefined ? events : new CompressedFraming(events, coding, 'plain');
  let reading: Promise<unknown> = Promise.resolve();
  const read = async (chunk: Buffer): Promise<void> => {
    for await (const { frame, problem } of framing.split(chunk)) {
      if (frame) log.record(frame);
      if (problem !== undefined) log.recordUnreadable(problem);
    }
  };
  return {
    write: (chunk) => void (reading = reading.then(() => read(chunk))),
    end: () => void (reading = reading.then(() => framing.finish())),
  };
}
