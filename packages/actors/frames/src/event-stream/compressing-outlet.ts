import type { Transform } from 'node:stream';
import type { Outlet } from '../relay/outlet';
import type { Coding } from './compressed-framing';

/** Compresses what is written to another outlet. */
export class CompressingOutlet implements Outlet {
  readonly #encoder: Transform;

  constructor(
    private readonly outlet: Outlet,
    coding: Coding,
  ) {
    const encoder = (this.#encoder = coding.encoder());
    encoder.on('data', (chunk: Buffer) => {
      if (outlet.isAborted || outlet.write(chunk) || encoder.isPaused()) return;
      encoder.pause();
      outlet.onDrain(() => encoder.resume());
    });
    outlet.onAbort(() => encoder.destroy());
  }

  get isAborted(): boolean {
    return this.outlet.isAborted;
  }

  get isHalfClosed(): boolean | undefined {
    return this.outlet.isHalfClosed;
  }

  write(chunk: Buffer): boolean {
    return this.#encoder.write(chunk);
  }

  onDrain(listener: () => void): void {
    this.#encoder.once('drain', listener);
  }

  onAbort(listener: () => void): void {
    this.outlet.onAbort(listener);
  }

  /**
   * Resolves once the other outlet has had everything.
   * @param isWhole Whether to mark the end. A stream that was broken off must not look complete.
   */
  close(isWhole: boolean): Promise<void> {
    const encoder = this.#encoder;
    return new Promise((resolve) => {
      if (encoder.destroyed) return resolve();
      encoder.once('close', resolve);
      if (isWhole) encoder.end();
      else encoder.write('', () => this.#closeOnceRead());
    });
  }

  #closeOnceRead(): void {
    // Each read gives its bytes to the listener for data.
    while (this.#encoder.read() !== null);
    this.#encoder.destroy();
  }
}
