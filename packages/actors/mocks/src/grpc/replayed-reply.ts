import type { FramedWire, Operation } from '@rehearsal/contract';
import {
  formatDifferences,
  KEPT_IN_PART,
  storedAs,
  valueDifferences,
  type Item,
  type Message,
} from '@rehearsal/core';
import { hasMetadata, type WireResponse } from '@rehearsal/http';
import { withStandIns } from '@rehearsal/shapes';
import { UsageError } from '@rehearsal/support';
import { endToEndHeaders } from '@rehearsal/transport';
import { describeRequest } from '../mock-request';
import { refuseUnlessWhole } from '../replay/damaged-replies';
import { keyOf, type RecordedCalls } from '../replay/recorded-calls';
import { filledFrom } from '../replay/request-template';
import { FramedReply } from './framed-reply';
import type { GrpcCall } from './grpc-call';

/** One recorded call of a method that streams. */
export interface Take {
  /** Its reply, or its request if it had none. */
  readonly ending: Message;
  /** The caller's frames. */
  readonly heard: Message[];
  /** The service's, each after so many of the caller's. */
  readonly said: { readonly frame: Message; readonly after: number }[];
}

/** Follows the recorded calls that have gone as this one has so far. Of equal ones, each gets its turn, and the last repeats. */
export class ReplayedReply extends FramedReply {
  readonly #wire: FramedWire;
  #own: Take | undefined;
  #heard = 0;
  #said = 0;

  /** @param taken The endings of those that have had their turn. */
  constructor(
    private readonly operation: Operation,
    private takes: readonly Take[],
    private readonly calls: RecordedCalls,
    private readonly taken: Set<Message>,
  ) {
    super();
    this.#wire = operation.wire.framed as FramedWire;
  }

  async play(call: GrpcCall): Promise<void> {
    call.rest();
    let mayHearMore = this.#wire.streams.request;
    while (!call.life.isOver) {
      const take = this.#leader;
      const next = take.said[this.#said];
      if (mayHearMore && (next ? this.#heard < next.after : this.#awaitsMore(take))) {
        if (this.#heard === 0) this.#greet(call);
        const frame = await call.inbox.next();
        mayHearMore = frame !== undefined;
        const complaint = this.#hear(frame?.body, call.open.message);
        if (complaint) call.refuse('UNIMPLEMENTED', complaint);
        continue;
      }
      this.#claim(take);
      if (next === undefined) return this.#finish(take, call);
      if (this.#said === 0) call.sendHead(this.#endOf(take).headers);
      call.sendFrame(this.#payloadOf(next.frame));
      this.takes = this.takes.filter((one) => one === take || this.#saysToo(one, next.frame));
      this.#said++;
      await call.room;
    }
  }

  get #leader(): Take {
    const { takes } = this;
    if (this.#own && takes.includes(this.#own)) return this.#own;
    return takes.find(({ ending }) => !this.taken.has(ending)) ?? (takes.at(-1) as Take);
  }

  /** A caller may wait for metadata before it sends. That can go at once if there is no choice of calls. */
  #greet(call: GrpcCall): void {
    const headers = this.takes.length === 1 ? this.#endOf(this.#leader).headers : {};
    if (hasMetadata(headers)) call.sendHead(headers);
  }

  #claim(take: Take): void {
    if (this.#own && this.#own !== take) this.taken.delete(this.#own.ending);
    this.taken.add((this.#own = take).ending);
  }

  /** A trace does not say when a caller ended its side. A single reply is taken to have waited for that. */
  #awaitsMore({ ending }: Take): boolean {
    const isSingleReply = !this.#wire.streams.response && !ending.failed;
    return isSingleReply || this.takes.some(({ heard }) => heard.length > this.#heard);
  }

  #saysToo({ said }: Take, frame: Message): boolean {
    const own = said[this.#said]?.frame;
    return own !== undefined && keyOf(own.body?.value) === keyOf(frame.body?.value);
  }

  /** Takes the caller's next frame, or with none its end. Gives a complaint if no recorded call went on like that. */
  #hear(body: Item | undefined, request: Message): string | undefined {
    const place = this.#heard;
    const recorded = this.#leader.heard[place];
    const asked = this.calls.meaningOf({ operation: request.operation, body });
    const meaningOf = (frame: Message): unknown => ({ ...asked, body: this.calls.meaningOf(frame).body });
    const templateOf = (frame: Message): unknown =>
      filledFrom({ ...asked, body: this.calls.templateOf(frame).body }, asked);
    const key = keyOf(asked);
    const alike = (view: typeof meaningOf): Take[] =>
      this.takes.filter(({ heard: { [place]: frame } }) =>
        frame && body ? keyOf(view(frame)) === key : !frame && !body,
      );
    const same = alike(meaningOf);
    const left = same.length > 0 ? same : alike(templateOf);
    if (body) this.#heard++;
    if (left.length > 0) return void (this.takes = left);
    const subject = `has no recording of ${describeRequest(request)}:`;
    if (body === undefined)
      return `${subject} its caller ended after ${place} frames, and the recorded one sent more.`;
    if (recorded === undefined)
      return `${subject} the recorded caller ended after ${place} frames, and this one sent more.`;
    const diff = formatDifferences(valueDifferences(templateOf(recorded), asked), request.redactor);
    return `${subject} its frame ${place + 1} differs from the recorded one (#${recorded.id}):\n${diff}`;
  }

  #payloadOf(frame: Message): Buffer {
    const { id, note, body, raw } = frame;
    if (note?.startsWith(KEPT_IN_PART))
      throw new UsageError(`Frame #${id} cannot be replayed, since ${note}`);
    if (body === undefined)
      throw new UsageError(`Frame #${id} cannot be replayed, since it could not be read.`);
    if (!storedAs(frame)) return raw;
    const value = withStandIns(this.operation.codecs.response.shape(), body.value, body.name);
    return this.#wire.writeFrame('response', value, { validate: false });
  }

  #endOf({ ending }: Take): WireResponse {
    const { wire } = this.operation;
    if (ending.answers === undefined) return wire.prepareResponse({}, { validate: false })({});
    const response = wire.replay(ending, {});
    return { ...response, headers: endToEndHeaders(response.headers) };
  }

  #finish(take: Take, call: GrpcCall): void {
    call.inbox.release();
    if (take.ending.answers) {
      refuseUnlessWhole(take.ending);
      call.reply(this.#endOf(take));
    } else if (take.ending.outcome === 'failed') call.hangUp();
  }
}
