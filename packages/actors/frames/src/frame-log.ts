import {
  KEPT_IN_PART,
  type Content,
  type Limits,
  type Message,
  type MessageFate,
  type MessageRecord,
  type Trace,
} from '@rehearsal/core';
import { readFrame } from './frame-content';
import type { Frame } from './framing';

/** A stream as one trace knows it. */
export interface OpenStream {
  readonly trace: Trace;
  /** The request that opened it. */
  readonly request: Message;
}

const loggedStreams = new WeakSet<Message>();

/** Whether an actor records the frames of the stream that this request opened. */
export function isLogged(request: Message): boolean {
  return loggedStreams.has(request);
}

/** Records the frames that go one way on one stream. */
export class FrameLog {
  readonly recorder: Trace['recorder'];
  readonly request: Message;

  constructor(
    { trace, request }: OpenStream,
    private readonly isFromCaller: boolean,
    readonly limits: Limits,
  ) {
    this.recorder = trace.recorder;
    this.request = request;
    loggedStreams.add(request);
    this.recorder.noteStream(request);
  }

  record(frame: Frame, fate?: MessageFate): Message {
    return this.recorder.record({ ...this.recordOf(frame), ...fate });
  }

  /** One message stands for all the frames that cannot be told apart any more. */
  recordUnreadable(problem: string): void {
    const message = `The rest of this stream cannot be read, since ${problem}.`;
    const content = { violations: [{ path: '', message }] };
    this.recorder.record({ ...this.#parties, content, note: `${KEPT_IN_PART}. ${message}` });
  }

  recordOf(frame: Frame): MessageRecord {
    const { limits } = this;
    const note = frame.isPartial
      ? `${KEPT_IN_PART}. The frame is larger than ${limits.maxBodyBytes} bytes. Raise limits.maxBodyBytes.`
      : undefined;
    const content = (): Content => readFrame(frame, limits);
    return { ...this.#parties, headers: frame.headers, raw: frame.payload, content, note };
  }

  get #parties(): MessageRecord {
    const stream = this.request;
    const { from, to, fromService, toService, mocked } = stream;
    return this.isFromCaller
      ? { kind: 'event', stream, mocked, from, to, fromService, toService }
      : { kind: 'event', stream, mocked, from: to, to: from, fromService: toService, toService: fromService };
  }
}
