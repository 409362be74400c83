import {
  KEPT_IN_PART,
  type Content,
  type Limits,
  type Message,
  type MessageFate,
  type MessageRecord,
  type Trace,
} from '@rehearsal/core';
import { frameCodecOf, type FrameCodec } from './frame-codec';
import type { Frame } from './framing';

/** A stream as one trace knows it. */
export interface OpenStream {
  readonly trace: Trace;
  /** The request that opened it. */
  readonly request: Message;
}

const BINARY = Object.freeze({ 'content-type': 'application/octet-stream' });

const UNFINISHED = 'The stream ended in the middle of this event.';

/** The note of what stands for an event that never came whole. */
export const UNFINISHED_FRAME_NOTE = `${KEPT_IN_PART}. ${UNFINISHED}`;

/** Whether a recorded frame travelled as bytes, whatever they hold. */
export function isBinaryFrame({ headers }: Message): boolean {
  return headers['content-type'] === BINARY['content-type'];
}

/** Says on the head of a stream that its service did not end it in good order. */
export function noteBrokenOff(trace: Trace, reply: Message): void {
  trace.recorder.update(reply, { note: reply.note ?? 'the service broke its stream off' });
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
  readonly codec: FrameCodec;
  #unreadable: { readonly problem: string; readonly standIn: Message } | undefined;

  constructor(
    { trace, request }: OpenStream,
    private readonly isFromCaller: boolean,
    readonly limits: Limits,
  ) {
    this.recorder = trace.recorder;
    this.request = request;
    this.codec = frameCodecOf(request, isFromCaller, limits);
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
    const standIn = this.recorder.record({ ...this.#parties, content, note: `${KEPT_IN_PART}. ${message}` });
    this.#unreadable = { problem, standIn };
  }

  /** Call this as bytes come, so that a stream that cannot be read does not look idle after a reset. */
  noteBytes(): void {
    const unreadable = this.#unreadable;
    if (unreadable && !this.recorder.holds(unreadable.standIn)) this.recordUnreadable(unreadable.problem);
  }

  /** It has no body, since a receiver never sees such an event. */
  recordUnfinished(): void {
    const content = { violations: [{ path: '', message: UNFINISHED }] };
    this.recorder.record({ ...this.#parties, content, outcome: 'failed', note: UNFINISHED_FRAME_NOTE });
  }

  recordOf(frame: Frame): MessageRecord {
    const { limits, codec } = this;
    const note = frame.isPartial
      ? `${KEPT_IN_PART}. The frame is larger than ${limits.maxBodyBytes} bytes. Raise limits.maxBodyBytes.`
      : undefined;
    const content = (): Content => codec.read(frame);
    const headers = frame.isBinary ? BINARY : frame.headers;
    return { ...this.#parties, headers, raw: frame.payload, content, note };
  }

  get #parties(): MessageRecord {
    const stream = this.request;
    const { from, to, fromService, toService, mocked } = stream;
    return this.isFromCaller
      ? { kind: 'event', stream, mocked, from, to, fromService, toService }
      : { kind: 'event', stream, mocked, from: to, to: from, fromService: toService, toService: fromService };
  }
}
