import type { Headers } from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import { headersOf, joinPieces, type Inflow, type Outflow } from '@rehearsal/transport';

/** A body of unknown length that brings less than this in a second is a stream, whose end is not worth waiting for. */
const STREAM_PACE = { bytes: 64 * 1024, period: 1000 };

/** One body on its way through: it is kept up to a limit, and passed on with back-pressure. */
export class Passage {
  /** Undefined until it has ended. */
  end: 'whole' | 'cut-off' | undefined;
  /** Hears of each piece as it comes. */
  onPiece: ((piece: Buffer) => void) | undefined;
  readonly #kept: Buffer[] = [];
  /** What has come and waits for `passTo`. */
  #backlog: Buffer[] | undefined = [];
  #size = 0;
  /** The size past which `#onKnown` is not kept waiting. */
  #patience = Infinity;
  #sink: Outflow | undefined;
  #isPaused = false;
  #onKnown: (() => void) | undefined;
  #cancelTimer: (() => void) | undefined;
  readonly #stopReading: () => void;
  readonly #endListeners: (() => void)[] = [];

  /** @param length Its size, where reaching that is sure to end it. Otherwise NaN. */
  constructor(
    protected readonly source: Inflow,
    private readonly length: number,
    private readonly maxBytes: number,
  ) {
    const ended = (): void => this.finish(source.isWhole ? 'whole' : 'cut-off');
    const take = (chunk: Buffer): void => this.take(chunk);
    source.body.on('data', take).on('end', ended).on('close', ended);
    this.#stopReading = () => source.body.off('data', take).off('end', ended).off('close', ended).pause();
  }

  get isTooLarge(): boolean {
    return this.#size > this.maxBytes;
  }

  /** Whether it has come to its end, and all of it was kept. */
  get isKeptWhole(): boolean {
    return this.end === 'whole' && !this.isTooLarge;
  }

  /** In its pieces, since joining them costs a copy that few tests need. */
  get kept(): Buffer | Buffer[] {
    return this.#kept.length > 1 ? [...this.#kept] : joinPieces(this.#kept);
  }

  get joined(): Buffer {
    if (this.#kept.length > 1) this.#kept.splice(0, this.#kept.length, Buffer.concat(this.#kept));
    return joinPieces(this.#kept);
  }

  get trailers(): Headers | undefined {
    const { trailers } = this.source;
    return trailers.length === 0 ? undefined : headersOf(trailers);
  }

  /**
   * `listener` hears once when there is no more to wait for: at the end, past the limit, or when it turns out a stream.
   * @param hasLength Whether its head has promised an end.
   */
  onKnown(hasLength: boolean, listener: () => void): void {
    if (this.end !== undefined || this.isTooLarge) return listener();
    this.#onKnown = listener;
    if (!hasLength) this.#watchPace();
  }

  /** `listener` hears once, at the end, unless more than `bytes` come or `wait` ms pass before that. */
  onPromptEnd(
    { bytes, wait }: { readonly bytes: number; readonly wait: number },
    listener: () => void,
  ): void {
    if (this.end !== undefined || this.length > bytes) return listener();
    this.#patience = bytes;
    this.#onKnown = listener;
    this.#cancelTimer = clock.after(wait, () => this.tellKnown(), { keepAlive: false });
  }

  onEnd(listener: () => void): void {
    if (this.end === undefined) this.#endListeners.push(listener);
    else listener();
  }

  /** Writes what has come and what is still to come, and ends `sink` if the body ends whole. */
  passTo(sink: Outflow): void {
    const last = this.end === 'whole' && this.#size === this.length ? this.#backlog?.pop() : undefined;
    for (const chunk of this.#backlog ?? []) sink.write(chunk);
    this.#sink = sink;
    this.letFlow();
    if (this.end === 'whole') sink.end(last, this.source.trailers);
  }

  /** Stops holding it back: it has a sink, or somebody else passes it on, or nobody will. */
  letFlow(): void {
    this.#backlog = undefined;
    this.#resume();
  }

  /** How many bytes have come. */
  protected get size(): number {
    return this.#size;
  }

  /** Forgets what has come, and leaves the body, paused, to another reader. What has not passed yet is put back. */
  protected giveBack(): void {
    this.#stopReading();
    if (this.#backlog?.length) this.source.body.unshift(Buffer.concat(this.#backlog));
    this.#backlog = this.#sink = undefined;
    this.#kept.length = this.#size = 0;
  }

  #resume(): void {
    this.#isPaused = false;
    this.source.body.resume();
  }

  protected take(chunk: Buffer): void {
    const room = this.maxBytes - this.#size;
    this.#size += chunk.length;
    if (room > 0) this.#kept.push(chunk.length > room ? chunk.subarray(0, room) : chunk);
    this.#backlog?.push(chunk);
    this.onPiece?.(chunk);
    // Ending apart from the last piece would cost one more system call.
    if (this.#size === this.length) return this.finish('whole', chunk);
    // The listener may give it a sink, which then has this piece from the backlog.
    const sink = this.#sink;
    if (this.isTooLarge && this.#backlog) this.source.body.pause();
    if (this.isTooLarge || this.#size > this.#patience) this.tellKnown();
    if (sink?.write(chunk) !== false || this.#isPaused) return;
    this.#isPaused = true;
    this.source.body.pause();
    sink.onDrain(() => this.#resume());
  }

  protected finish(end: 'whole' | 'cut-off', lastChunk?: Buffer): void {
    if (this.end !== undefined) return;
    this.end = end;
    if (end === 'whole') this.#sink?.end(lastChunk, this.source.trailers);
    for (const listener of this.#endListeners) listener();
    this.tellKnown();
  }

  protected tellKnown(): void {
    const listener = this.#onKnown;
    this.#onKnown = undefined;
    this.#patience = Infinity;
    this.#cancelTimer?.();
    listener?.();
  }

  #watchPace(): void {
    const before = this.#size;
    const look = (): void => (this.#size - before < STREAM_PACE.bytes ? this.tellKnown() : this.#watchPace());
    this.#cancelTimer = clock.after(STREAM_PACE.period, look, { keepAlive: false });
  }
}
