import type { Limits, Message, MessageFate } from '@rehearsal/core';
import { FrameLog, type OpenStream } from '../frame-log';
import type { Frame } from '../framing';

/** A stream that an interceptor passes on. */
export interface RelayedStream extends OpenStream {
  /** Whether it came through another interceptor that records in the same trace. */
  readonly isRelayed: boolean;
}

/** For each direction, the frames between a relay and the next towards the caller, which has yet to get the reply. */
const waiting = {
  fromCaller: new WeakMap<Message, Message[]>(),
  toCaller: new WeakMap<Message, Message[]>(),
};

/** A relay's log. A frame that passes several relays of one trace is one message, which they hand on in order. */
export class RelayLog extends FrameLog {
  readonly #coming: Message[] | undefined;
  readonly #going: Message[] | undefined;

  constructor(stream: RelayedStream, isFromCaller: boolean, limits: Limits) {
    super(stream, isFromCaller, limits);
    const lists = isFromCaller ? waiting.fromCaller : waiting.toCaller;
    const serviceSide = lists.get(stream.request);
    const callerSide = stream.isRelayed ? [] : undefined;
    if (callerSide) lists.set(stream.request, callerSide);
    this.#coming = isFromCaller ? callerSide : serviceSide;
    this.#going = isFromCaller ? serviceSide : callerSide;
  }

  /** Records a frame that has arrived, unless the relay before has. */
  receive(frame: Frame, fate: MessageFate): Message {
    const known = this.#coming?.shift();
    if (known === undefined) return this.record(frame, fate);
    const injected = [...known.injected, ...(fate.injected ?? [])];
    this.recorder.amend(known, { ...this.recordOf(frame), ...fate, injected });
    return known;
  }

  override recordUnfinished(): void {
    // The relay before has seen the same, or has made it so.
    if (this.#coming === undefined) super.recordUnfinished();
  }

  noteSent(message: Message): void {
    this.#going?.push(message);
  }
}
