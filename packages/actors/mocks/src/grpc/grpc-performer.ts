import { DEFAULT_WAIT } from '@rehearsal/core';
import type { WireReader } from '@rehearsal/exchange';
import { clock } from '@rehearsal/support';
import type { Action } from '../compile-reply';
import type { FollowUps } from '../follow-ups';
import type { MockSettings } from '../mock-settings';
import { Performer, type OpenCall } from '../performer';
import { pause } from '../streams/stream-script';
import { StreamedReply } from '../streams/streamed-reply';
import type { FramedReply } from './framed-reply';
import { GrpcCall, type Judge } from './grpc-call';

/** Does what a mock has decided to do with a gRPC call. All of that stops when the caller cancels or its deadline passes. */
export class GrpcPerformer extends Performer {
  /** Those that are not answered as soon as they have come. */
  readonly #lasting = new WeakMap<OpenCall['arrival'], GrpcCall>();

  constructor(
    settings: MockSettings,
    reader: WireReader,
    followUps: FollowUps,
    private readonly judge: Judge,
  ) {
    super(settings, reader, followUps, judge.noteProblem);
  }

  override open(open: OpenCall): OpenCall {
    return open.arrival.isHeadAlone ? { ...open, received: this.#callOf(open).inbox } : open;
  }

  override perform(action: Action, open: OpenCall): void {
    const { response, delay } = action;
    const isWhole = typeof response !== 'string' && !(response instanceof StreamedReply);
    if (isWhole && delay === 0 && !this.#lasting.has(open.arrival)) return super.perform(action, open);
    const call = this.#callOf(open);
    this.#play(action, call, open).catch((error: unknown) => call.fail(error));
  }

  override keepWaiting(open: OpenCall, until: number | 'unknown'): () => void {
    return this.#callOf(open).expectReply(until);
  }

  #callOf(open: OpenCall): GrpcCall {
    const call =
      this.#lasting.get(open.arrival) ?? new GrpcCall(open, this.settings, this.reader, this.judge);
    this.#lasting.set(open.arrival, call);
    return call;
  }

  async #play(action: Action, call: GrpcCall, open: OpenCall): Promise<void> {
    const { response, delay, followUps } = action;
    const { life, inbox } = call;
    const isStream = response instanceof StreamedReply;
    if (!isStream) inbox.release();
    const hasMessage = typeof response !== 'string' && !isStream && response.body.length > 0;
    if (hasMessage && !inbox.hasEnded) await inbox.ended;
    else if (!isStream && !inbox.hasEnded) await call.catchUp();
    if (delay > 0 && !life.isOver) {
      const isIdle = call.isResting && delay >= DEFAULT_WAIT;
      await pause(delay, life).finally(isIdle ? undefined : call.expect(clock.now() + delay));
    }
    if (life.isOver) return;
    const followUp = (): void => void (followUps.length > 0 && this.followUp(action, open));
    if (isStream) return await (response as FramedReply).play(call, followUp);
    followUp();
    if (response === 'silence') call.expectReply(Infinity);
    else if (response === 'hang-up') call.hangUp();
    else call.reply(response);
  }
}
