import type { Frame, GrpcFraming } from '@rehearsal/frames';
import type { DuplexFlight } from '@rehearsal/transport';
import type { PreparedCall } from '../prepared-call';

/** Sends the frames of a request, no faster than the server reads them. */
export class FrameSender {
  #source: Iterator<Buffer> | AsyncIterator<Buffer> | undefined;

  constructor(
    private readonly flight: DuplexFlight,
    private readonly framing: GrpcFraming,
    private readonly onSent: (frame: Frame) => void,
  ) {}

  /** Resolves when the request has ended or `stop` was called, and rejects with what the source throws. */
  async send(frames: NonNullable<PreparedCall['frames']>): Promise<void> {
    const { flight } = this;
    this.#source = Symbol.asyncIterator in frames ? frames[Symbol.asyncIterator]() : frames.values();
    while (this.#source) {
      const next = await this.#source.next();
      if (!this.#source) return;
      if (next.done) break;
      const frame = { payload: next.value, isBinary: true };
      this.onSent(frame);
      if (!flight.write(this.framing.write(frame))) await new Promise<void>((go) => flight.onDrain(go));
    }
    if (this.#source) flight.end();
    this.#source = undefined;
  }

  /** Tells the source that no more is wanted. The call's result stands, whatever its cleaning up throws. */
  stop(): void {
    const source = this.#source;
    this.#source = undefined;
    Promise.resolve(source?.return?.()).catch(() => undefined);
  }
}
