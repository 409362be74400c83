import type { Fault } from '@rehearsal/contract';
import type { Headers } from '@rehearsal/core';
import type { Exchange } from '@rehearsal/exchange';
import { GrpcFraming, relayFrames, RelayLog, type Frame, type Outlet } from '@rehearsal/frames';
import { messageSizeAt, NO_BODY, PREFIX_BYTES } from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import type { Inflow, Outflow } from '@rehearsal/transport';
import { Passage } from '../relay/passage';
import type { Route } from '../route';

/** What one side needs of its call. */
export interface SideOwner {
  readonly exchange: Exchange;
  readonly hasCallerLeft: boolean;
  /** How long a side that no contract describes must stay open after its first message, to be taken for a stream. */
  patience(): number;
  /** The side has turned out to stream. None of its frames has been recorded yet. */
  onStream(): void;
  onPassing?(): void;
  /** Hears of the bytes of its frames as they go on. */
  onSent?(chunk: Buffer): void;
  /** A fault has ended the call at one of its frames. */
  onCut(fault: Fault | undefined): void;
}

/** One direction of a gRPC call: a body of one message, or else frames. With no contract, it begins as the first. */
export class GrpcBody extends Passage {
  owner!: SideOwner;
  #streams: boolean | undefined;
  #prefix = NO_BODY;
  #sink: Outflow | undefined;
  #cancelWait: (() => void) | undefined;
  #isStopped = false;
  #onStop: (() => void) | undefined;

  /** @param headers Those of its sender. */
  constructor(
    source: Inflow,
    private readonly route: Route,
    private readonly headers: Headers,
    private readonly isFromCaller: boolean,
  ) {
    super(source, NaN, PREFIX_BYTES + route.limits.maxBodyBytes);
  }

  /** Undefined while that is not known. */
  get streams(): boolean | undefined {
    return this.#streams;
  }

  get isPassing(): boolean {
    return this.#sink !== undefined;
  }

  /** Of a side that does not stream. Undefined until all of the message has come. */
  get message(): Frame | undefined {
    const { joined, isTooLarge, size } = this;
    if (size < (messageSizeAt(joined) ?? Infinity)) return undefined;
    if (isTooLarge) return { payload: joined.subarray(PREFIX_BYTES), isBinary: true, isPartial: true };
    const [piece] = this.#framing().split(joined);
    return piece?.frame;
  }

  /** Call this at once. */
  open(owner: SideOwner, streams: boolean | undefined): void {
    this.owner = owner;
    this.#streams = streams;
    if (streams) this.#leaveToFrames();
    // A service may take its time over its one message, but a caller has that at hand.
    else if (streams === undefined && this.isFromCaller) this.#awaitEnd();
  }

  /** Takes it for a stream, unless it is known to be none or is in the middle of its first message. */
  turnToStream(): void {
    if (this.#streams !== undefined || this.end !== undefined) return;
    const { message, size, owner } = this;
    if (message === undefined && size > 0) return;
    const sink = this.#sink;
    this.#streams = true;
    this.#leaveToFrames();
    owner.onStream();
    if (sink) this.#relay(sink, message);
    this.tellKnown();
  }

  override onKnown(hasLength: boolean, listener: () => void): void {
    if (this.#streams) listener();
    else super.onKnown(hasLength, listener);
  }

  override passTo(sink: Outflow): void {
    this.#sink = sink;
    if (this.#streams) this.#relay(sink);
    else super.passTo(sink);
    this.owner.onPassing?.();
  }

  /** Its receiver takes no more. */
  stop(): void {
    this.#streams ??= false;
    this.#isStopped = true;
    this.#onStop?.();
    this.letFlow();
  }

  protected override take(chunk: Buffer): void {
    if (this.#streams !== undefined) return super.take(chunk);
    this.#cancelWait?.();
    if (this.size < PREFIX_BYTES)
      this.#prefix = Buffer.concat([this.#prefix, chunk.subarray(0, PREFIX_BYTES)]);
    const missing = (messageSizeAt(this.#prefix) ?? Infinity) - this.size;
    if (missing > 0) super.take(chunk.subarray(0, missing));
    if (chunk.length === missing) this.#awaitEnd();
    if (chunk.length <= missing) return;
    this.source.body.pause().unshift(chunk.subarray(missing));
    this.turnToStream();
  }

  protected override finish(end: 'whole' | 'cut-off'): void {
    this.#cancelWait?.();
    super.finish(end);
  }

  #awaitEnd(): void {
    const { size } = this;
    const look = (): void => void (this.size === size && this.turnToStream());
    const waitHalf = (next: () => void): void => {
      this.#cancelWait = clock.after(this.owner.patience() / 2, next, { keepAlive: false });
    };
    // One stall must not use up all of the wait, and after one, timers run before the bytes that came are read.
    waitHalf(() => waitHalf(() => clock.atNextTurn(look)));
  }

  #leaveToFrames(): void {
    this.#cancelWait?.();
    this.giveBack();
    this.source.body.once('close', () => this.isPassing || this.finish('cut-off'));
  }

  #framing(): GrpcFraming {
    return new GrpcFraming(this.headers, this.route.limits.maxBodyBytes);
  }

  /** @param first A message that passed before the side was known to stream. */
  #relay(sink: Outflow, first?: Frame): void {
    const { source, owner } = this;
    const { plan, limits } = this.route;
    const log = new RelayLog(owner.exchange, this.isFromCaller, limits);
    if (first) log.noteSent(log.receive(first, {}));
    if (first) owner.onSent?.(this.#framing().write(first));
    const onCut = (fault: Fault | undefined): void => owner.onCut(fault);
    relayFrames({
      source: source.body,
      outlet: this.#outletTo(sink),
      framing: this.#framing(),
      log,
      plan,
      onCut,
    })
      .then((end) => {
        // Node ends a broken HTTP/2 stream like any other.
        const isWhole = end === 'ended' && source.isWhole;
        if (isWhole) sink.end(undefined, source.trailers);
        this.finish(isWhole ? 'whole' : 'cut-off');
      })
      .catch((error: unknown) => {
        plan.noteError(owner.exchange.request, error);
        owner.onCut(undefined);
      });
  }

  #outletTo(sink: Outflow): Outlet {
    const { owner } = this;
    const isStopped = (): boolean => this.#isStopped;
    return {
      write(chunk) {
        owner.onSent?.(chunk);
        return sink.write(chunk);
      },
      onDrain: (listener) => sink.onDrain(listener),
      onAbort: (listener) => void (this.#onStop = listener),
      get isAborted() {
        return isStopped();
      },
      // A caller may cancel in the middle of a frame, its own or the service's.
      get isHalfClosed() {
        return owner.hasCallerLeft;
      },
    };
  }
}
