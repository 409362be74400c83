import type { Operation } from '@rehearsal/contract';
import { DEFAULT_WAIT, type Headers } from '@rehearsal/core';
import { acceptsGrpcCoding, hasMetadata, NO_BODY, type WireResponse } from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import { ownRequestOf } from '../mock-request';
import type { CheckedOptions } from '../mock-response';
import { refuseIfTaken, type Script } from '../streams/stream-script';
import { StreamedReply } from '../streams/streamed-reply';
import type { GrpcCall } from './grpc-call';

/** The answer to a gRPC call that takes more than one step. */
export abstract class FramedReply extends StreamedReply {
  get headers(): Headers {
    return {};
  }

  check(): void {
    // Most can answer any call.
  }

  /** @param followUp To call when all has been said, just before the call ends. */
  abstract play(call: GrpcCall, followUp: () => void): Promise<void>;
}

/** A frame's payload, the end of the call with a status, or the end of its connection. */
export type GrpcCue = Buffer | WireResponse | 'hang-up';

export interface GrpcScript {
  readonly operation: Operation;
  readonly entries: readonly unknown[];
  readonly script: Script<GrpcCue>;
  readonly staysOpen: boolean;
  readonly options: CheckedOptions;
}

/** So many frames may go in one turn of the event loop, which an endless source must leave to others. */
const FRAMES_PER_TURN = 16;

/** A stub's stream of replies. */
export class ScriptedReply extends FramedReply {
  readonly #ok: WireResponse;

  constructor(private readonly stub: GrpcScript) {
    super();
    const { operation, options } = stub;
    this.#ok = { ...operation.wire.prepareResponse({}, { ...options, validate: false })({}), body: NO_BODY };
  }

  override get headers(): Headers {
    return this.#ok.headers;
  }

  override check(): void {
    this.stub.entries.forEach(refuseIfTaken);
  }

  async play(call: GrpcCall, followUp: () => void): Promise<void> {
    const head = this.#headFor(call.open.message.headers);
    call.rest();
    // With no metadata to send, the head waits, so that a failure before the first frame can go alone.
    if (hasMetadata(head)) call.sendHead(head);
    try {
      const ending = await this.#sendFrames(call, head);
      call.inbox.release();
      if (!call.inbox.hasEnded) await call.catchUp();
      if (call.life.isOver) return;
      followUp();
      if (ending === 'hang-up') call.hangUp();
      else if (ending === undefined && this.stub.staysOpen) call.sendHead(head);
      else call.reply(ending ?? this.#ok);
    } catch (error) {
      call.fail(error, this.stub.options);
    }
  }

  #headFor(asked: Headers): Headers {
    const { compress } = this.stub.options;
    const { headers } = this;
    return compress && acceptsGrpcCoding(asked, compress)
      ? { ...headers, 'grpc-encoding': compress }
      : headers;
  }

  async #sendFrames(call: GrpcCall, head: Headers): Promise<Exclude<GrpcCue, Buffer> | undefined> {
    const { life, inbox, open } = call;
    let count = 0;
    for await (const cue of this.stub.script({
      life,
      expectIn: (delay) => (delay < DEFAULT_WAIT ? call.expect(clock.now() + delay) : () => undefined),
      call: (compute) => compute(ownRequestOf(open.message), open.message, inbox),
    })) {
      if (!Buffer.isBuffer(cue)) return cue;
      call.sendHead(head);
      call.sendFrame(cue);
      await call.room;
      if (++count % FRAMES_PER_TURN === 0) await clock.nextTurn();
      if (life.isOver) break;
    }
    return undefined;
  }
}
