import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import { NO_BODY } from '@rehearsal/http';
import { messageOf } from '@rehearsal/support';
import type { Frame, Framing, Piece } from '../framing';
import { Inflater } from '../inflater';

const { Z_SYNC_FLUSH, BROTLI_OPERATION_FLUSH, BROTLI_PARAM_QUALITY } = zlib.constants;

export interface Coding {
  /** @param first The stream's first bytes. */
  decoder(first: Buffer): Transform;
  /** It lets out what it is given at once. */
  encoder(): Transform;
}

const GZIP: Coding = {
  decoder: () => zlib.createGunzip(),
  encoder: () => zlib.createGzip({ flush: Z_SYNC_FLUSH }),
};

const CODINGS = new Map<string, Coding>(
  Object.entries({
    gzip: GZIP,
    'x-gzip': GZIP,
    deflate: {
      // Some servers leave out the zlib wrapper, whose first byte ends in 8.
      decoder: (first) => (((first[0] ?? 0) & 0x0f) === 8 ? zlib.createInflate() : zlib.createInflateRaw()),
      encoder: () => zlib.createDeflate({ flush: Z_SYNC_FLUSH }),
    },
    br: {
      decoder: () => zlib.createBrotliDecompress(),
      encoder: () =>
        zlib.createBrotliCompress({ flush: BROTLI_OPERATION_FLUSH, params: { [BROTLI_PARAM_QUALITY]: 4 } }),
    },
  } satisfies Record<string, Coding>),
);

export function codingNamed(name: string | undefined): Coding | undefined {
  return CODINGS.get(name ?? '');
}

/** A framing inside a stream that is compressed as a whole, so that no frame has bytes of its own. */
export class CompressedFraming implements Framing {
  #inflater: Inflater | undefined;
  #isLost = false;

  /** @param gives Which bytes its pieces have: the `compressed` ones, as asides, or the `plain` ones. */
  constructor(
    private readonly inner: Framing,
    private readonly codingName: string,
    private readonly gives: 'compressed' | 'plain',
  ) {}

  async *split(chunk: Buffer): AsyncGenerator<Piece> {
    try {
      if (!this.#isLost) yield* this.#inflate(chunk);
    } catch (error) {
      this.#isLost = true;
      const problem = `its content encoding "${this.codingName}" cannot be undone: ${messageOf(error)}`;
      yield { bytes: NO_BODY, role: 'last', problem };
    }
    if (this.gives === 'compressed') yield { bytes: chunk, role: 'aside' };
  }

  get isInsideFrame(): boolean | undefined {
    return !this.#isLost && this.inner.isInsideFrame;
  }

  finish(): Buffer {
    this.#inflater?.close();
    const rest = this.inner.finish();
    return this.gives === 'plain' ? rest : NO_BODY;
  }

  write(frame: Frame): Buffer {
    return this.inner.write(frame);
  }

  async *#inflate(chunk: Buffer): AsyncGenerator<Piece> {
    const coding = codingNamed(this.codingName);
    if (coding === undefined) throw new Error('it is not supported');
    this.#inflater ??= new Inflater(coding.decoder(chunk));
    for await (const plain of this.#inflater.feed(chunk)) {
      for await (const piece of this.inner.split(plain)) {
        if (this.gives === 'plain') yield piece;
        else if (piece.role === 'last') yield { ...piece, bytes: NO_BODY };
      }
    }
  }
}
