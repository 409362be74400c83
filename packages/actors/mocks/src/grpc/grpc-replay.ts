import type { Operation } from '@rehearsal/contract';
import { COPY_NOTE, type Message, type Trace } from '@rehearsal/core';
import { isGrpc, type WireResponse } from '@rehearsal/http';
import type { MockCall } from '../compile-reply';
import { Replay } from '../replay/replay';
import type { StreamedReply } from '../streams/streamed-reply';
import { ReplayedReply, type Take } from './replayed-reply';

type Frames = Pick<Take, 'heard' | 'said'>;

function framesByRequest(messages: readonly Message[]): Map<Message, Frames> {
  const found = new Map<Message, Frames>();
  for (const frame of messages) {
    const { stream } = frame;
    if (stream === undefined || frame.note === COPY_NOTE || !isGrpc(stream.headers)) continue;
    const frames = found.get(stream) ?? { heard: [], said: [] };
    found.set(stream, frames);
    if (!frame.isFromCaller) frames.said.push({ frame, after: frames.heard.length });
    else if (frame.outcome === 'delivered') frames.heard.push(frame);
  }
  return found;
}

/** Answers gRPC calls as a recorded service did. A stream that never ended, such as a watch, stays open again. */
export class GrpcReplay extends Replay {
  readonly #frames: ReadonlyMap<Message, Frames>;
  readonly #taken = new Set<Message>();

  constructor(trace: Trace, role: string, ignore: readonly string[]) {
    const frames = framesByRequest(trace.messages);
    const answered = new Set(trace.messages.map(({ answers }) => answers));
    const unanswered = [...frames].filter(([request, { said }]) => said.length > 0 && !answered.has(request));
    super(trace, role, ignore, new Set(unanswered.map(([request]) => request)));
    this.#frames = frames;
  }

  override respond(operation: Operation, call: MockCall): WireResponse | StreamedReply | undefined {
    const { message } = call;
    const streams = operation.wire.framed?.streams;
    if (!streams?.request && !streams?.response) return super.respond(operation, call);
    // Only its frames tell one stream of requests from another.
    const endings = streams.request
      ? (this.calls.find(message)?.replies ?? [])
      : [this.nextReplyTo(message) ?? []].flat();
    const takes = endings.map((ending) => ({
      ending,
      heard: [],
      said: [],
      ...this.#frames.get(ending.opener),
    }));
    return takes.length === 0 ? undefined : new ReplayedReply(operation, takes, this.calls, this.#taken);
  }

  override reset(): void {
    super.reset();
    this.#taken.clear();
  }
}
