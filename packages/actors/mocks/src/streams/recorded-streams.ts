import { COPY_NOTE, KEPT_IN_PART, type Item, type Message } from '@rehearsal/core';
import { isBinaryFrame, UNFINISHED_FRAME_NOTE } from '@rehearsal/frames';
import { isEventStream } from '@rehearsal/http';
import { UsageError } from '@rehearsal/support';
import { endToEndHeaders } from '@rehearsal/transport';
import { MockResponse } from '../mock-response';
import type { StreamFunction } from '../serving-types';
import { StreamReply } from './stream-reply';

/** These are of one handshake, of one page, or of bytes that are not sent again. */
const NOT_REPLAYED = /^(sec-websocket-(accept|extensions)|access-control-.*|content-encoding)$/;

const awaitFrame: StreamFunction = async (_request, _message, received) => {
  const bodies: AsyncIterator<Item> = received[Symbol.asyncIterator]();
  await bodies.next();
  await bodies.return?.();
};

function entryOf(frame: Message): MockResponse {
  const {
    id,
    note,
    raw,
    headers,
    violations: [violation],
  } = frame;
  if (note === UNFINISHED_FRAME_NOTE) return new MockResponse().dropConnection();
  if (note?.startsWith(KEPT_IN_PART)) throw new UsageError(`Frame #${id} cannot be replayed, since ${note}`);
  if (violation)
    throw new UsageError(
      `Frame #${id} cannot be replayed, since its ${violation.path} ${violation.message}.`,
    );
  if (isBinaryFrame(frame)) return new MockResponse().replyWith(raw);
  return new MockResponse().replyWith(raw.toString()).withHeaders(headers);
}

/** The streams of a trace, to be served again. */
export class RecordedStreams {
  readonly #frames = new Map<Message, Message[]>();

  constructor(messages: readonly Message[]) {
    for (const message of messages) {
      const { stream } = message;
      if (stream === undefined) continue;
      if (!this.#frames.has(stream)) this.#frames.set(stream, []);
      this.#frames.get(stream)?.push(message);
    }
  }

  /** Undefined unless the reply opened a stream. One that has its events in its body is replayed like any other. */
  replayOf({ status = 0, headers, raw, answers }: Message): StreamReply | undefined {
    const isSocket = status === 101;
    if (!isSocket && !(raw.length === 0 && isEventStream({ status, headers }))) return undefined;
    const entries = (this.#frames.get(answers as Message) ?? []).flatMap((frame): unknown[] => {
      if (frame.note === COPY_NOTE) return [];
      if (frame.isFromCaller) return frame.outcome === 'delivered' ? [awaitFrame] : [];
      return [entryOf(frame)];
    });
    const kept = Object.entries(endToEndHeaders(headers)).filter(([name]) => !NOT_REPLAYED.test(name));
    return new StreamReply(
      { kind: 'stream', entries, staysOpen: isSocket },
      { headers: Object.fromEntries(kept), validate: false },
    );
  }
}
