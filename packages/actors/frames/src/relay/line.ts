import type { Piece } from '../framing';
import type { Outlet } from './outlet';

/** Past either, the sender has to wait. */
const MOST_BYTES = 2 ** 20;
const MOST_TURNS = 10_000;

export type TurnEnd = 'delivered' | 'dropped' | 'aborted';

/** A place in the line: one frame, or bytes that are of none. */
export interface Turn {
  readonly pieces: Piece[];
  /** Whether more pieces are to come. Nothing else may be written between them. */
  isOpen?: boolean;
  /** A fault keeps it: `blocking` those behind it, or `giving-way` to them. */
  wait?: 'blocking' | 'giving-way' | undefined;
  /** Whether it must not overtake. */
  readonly isFarewell?: boolean;
  /** Only a whole frame has one. It hears once. */
  onLeave?: ((end: TurnEnd) => void) | undefined;
}

export function sizeOf({ bytes, standalone }: Piece): number {
  return Math.max(bytes.length, standalone?.size ?? 0);
}

/** Writes turns to an outlet in their order, each once no fault keeps it. */
export class Line {
  /** Set once the receiver's frames differ from the sender's. From then on, no frame may refer to earlier ones. */
  isDisturbed = false;
  #turns: Turn[] = [];
  #size = 0;
  #begun: { readonly turn: Turn; readonly standsAlone: boolean } | undefined;
  #isAdvancing = false;
  #needsDrain = false;
  #isClosed = false;
  #wake: (() => void) | undefined;
  /** A caller may end its side with its request, and still read all of the reply. */
  readonly #beganHalfClosed: boolean;

  constructor(private readonly outlet: Outlet) {
    this.#beganHalfClosed = outlet.isHalfClosed === true;
  }

  /** Whether the receiver has hung up, for all that can be told. What is due is still written, in case it listens. */
  get isDeserted(): boolean {
    return this.outlet.isHalfClosed === true && !this.#beganHalfClosed;
  }

  get isEmpty(): boolean {
    return this.#turns.length === 0;
  }

  /** Whether a turn that joins now has to wait. */
  get isBlocked(): boolean {
    return this.#turns.some(({ wait }) => wait !== 'giving-way');
  }

  get isClosed(): boolean {
    return this.#isClosed || this.outlet.isAborted;
  }

  get isFull(): boolean {
    return this.#needsDrain || this.#size > MOST_BYTES || this.#turns.length >= MOST_TURNS;
  }

  join(turn: Turn): void {
    if (this.#isClosed) return turn.onLeave?.('aborted');
    this.#turns.push(turn);
    for (const piece of turn.pieces) this.#size += sizeOf(piece);
    this.advance();
  }

  extend(turn: Turn, piece: Piece): void {
    turn.pieces.push(piece);
    this.#size += sizeOf(piece);
    this.advance();
  }

  /** Call this when a turn's wait has changed. */
  advance(): void {
    if (this.#isAdvancing) return;
    this.#isAdvancing = true;
    try {
      for (let turn; (turn = this.#next());) {
        this.#write(turn);
        if (turn.isOpen) break;
        this.#begun = undefined;
        this.#turns.splice(this.#turns.indexOf(turn), 1);
        turn.onLeave?.('delivered');
      }
    } finally {
      this.#isAdvancing = false;
    }
    this.#wake?.();
  }

  /** Drops every whole frame that has not begun to pass. */
  dropFrames(): void {
    this.isDisturbed = true;
    this.#remove((turn) => turn.onLeave !== undefined && turn !== this.#begun?.turn, 'dropped');
    this.advance();
  }

  /** Nothing more is written. */
  close(): void {
    this.#isClosed = true;
    this.#begun = undefined;
    this.#remove(() => true, 'aborted');
    this.#wake?.();
  }

  /** Resolves once `isDone`, or the line is closed. It serves one waiter at a time. */
  async until(isDone: () => boolean): Promise<void> {
    while (!this.#isClosed && !isDone()) await new Promise<void>((resolve) => (this.#wake = resolve));
  }

  #next(): Turn | undefined {
    if (this.isClosed) return undefined;
    const turn = this.#begun?.turn ?? this.#turns.find(({ wait }) => wait !== 'giving-way');
    return turn?.wait !== undefined || (turn?.isFarewell && turn !== this.#turns[0]) ? undefined : turn;
  }

  #write(turn: Turn): void {
    const { standsAlone } = (this.#begun ??= { turn, standsAlone: this.isDisturbed });
    for (const piece of turn.pieces.splice(0)) {
      this.#size -= sizeOf(piece);
      const bytes = standsAlone && piece.standalone ? piece.standalone.write() : piece.bytes;
      if (bytes.length === 0 || this.outlet.write(bytes) || this.#needsDrain) continue;
      this.#needsDrain = true;
      this.outlet.onDrain(() => {
        this.#needsDrain = false;
        this.#wake?.();
      });
    }
  }

  #remove(isChosen: (turn: Turn) => boolean, end: TurnEnd): void {
    const chosen = this.#turns.filter(isChosen);
    this.#turns = this.#turns.filter((turn) => !isChosen(turn));
    for (const turn of chosen) {
      for (const piece of turn.pieces) this.#size -= sizeOf(piece);
      turn.onLeave?.(end);
    }
  }
}
