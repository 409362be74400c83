import type { Readable } from 'node:stream';
import type { Fault } from '@rehearsal/contract';
import type { FaultPlan } from '@rehearsal/faults';
import { FRAMING_ALLOWANCE, type Framing, type Piece } from '../framing';
import { Dispatcher } from './dispatcher';
import { Inflow } from './inflow';
import { Line, sizeOf, type Turn } from './line';
import type { Outlet } from './outlet';
import type { RelayLog } from './relay-log';

export interface FrameRoute {
  readonly source: Readable;
  readonly outlet: Outlet;
  readonly framing: Framing;
  readonly log: RelayLog;
  readonly plan: FaultPlan;
  /** Why no fault can be applied on this stream, if that is so. */
  readonly obstacle?: string | undefined;
  /** Hears at the very moment when a fault ends the stream, with the failure to tell its caller of, if there is one. */
  readonly onCut?: ((fault: Fault | undefined) => void) | undefined;
}

/** The sender `ended` or `broke` off, a fault `cut` the stream, or the receiver `left`. */
export type StreamEnd = 'ended' | 'broke' | 'cut' | 'left';

const TOO_LARGE = 'it is larger than limits.maxBodyBytes, so it passed as it came.';

/** Puts pieces together into frames. It keeps a frame's pieces back only while a fault may need the whole of it. */
class FrameRelay {
  readonly #inflow: Inflow;
  readonly #line: Line;
  readonly #dispatcher: Dispatcher;
  readonly #gathered: Piece[] = [];
  #size = 0;
  /** The frame under way, once it has its turn. */
  #passing: Turn | undefined;
  #stoppedBy: StreamEnd | undefined;

  constructor(private readonly route: FrameRoute) {
    const { source, outlet, framing, log, plan } = route;
    this.#inflow = new Inflow(source);
    this.#line = new Line(outlet);
    this.#dispatcher = new Dispatcher(this.#line, framing, log, plan, (fault) => {
      this.#stop('cut');
      route.onCut?.(fault);
    });
  }

  async run(): Promise<StreamEnd> {
    const { outlet, framing, log } = this.route;
    const line = this.#line;
    if (outlet.isAborted) this.#stop('left');
    else outlet.onAbort(() => this.#stop('left'));
    for await (const chunk of this.#inflow) {
      log.noteBytes();
      for await (const piece of framing.split(chunk)) {
        if (line.isClosed) break;
        this.#take(piece);
        if (line.isFull) await line.until(() => !line.isFull);
      }
    }
    // Where the receiver left first, the sender was cut off by us.
    if (framing.isInsideFrame && !line.isClosed && !line.isDeserted) log.recordUnfinished();
    this.#complete({ bytes: framing.finish(), role: 'last' }, true);
    await line.until(() => line.isEmpty && !line.isFull);
    return this.#stoppedBy ?? this.#inflow.end ?? 'left';
  }

  #stop(cause: StreamEnd): void {
    this.#stoppedBy ??= cause;
    this.#line.close();
    this.#inflow.discard();
  }

  #take(piece: Piece): void {
    const line = this.#line;
    const { role, problem } = piece;
    if (problem !== undefined) this.route.log.recordUnreadable(problem);
    if (role === 'last') return this.#complete(piece, problem !== undefined);
    if (role === 'part') this.#size += sizeOf(piece);
    if (this.#passing) return line.extend(this.#passing, piece);
    if (role !== 'part') return line.join({ pieces: [piece], isFarewell: role === 'farewell' });
    const isWanted = this.#gathered.push(piece) > 1 || !line.isEmpty || this.#dispatcher.expectsFaults;
    if (isWanted && !this.#isTooLarge) return;
    this.#passing = { pieces: this.#gathered.splice(0), isOpen: true };
    line.join(this.#passing);
  }

  get #isTooLarge(): boolean {
    return this.#size > this.route.log.limits.maxBodyBytes + FRAMING_ALLOWANCE;
  }

  /** @param isFarewell Whether the pieces stop short of a frame's end, so that no frame could follow them. */
  #complete(piece: Piece, isFarewell: boolean): void {
    const { frame } = piece;
    const [line, dispatcher, passing] = [this.#line, this.#dispatcher, this.#passing];
    const obstacle = this.route.obstacle ?? (frame?.isPartial || this.#isTooLarge ? TOO_LARGE : undefined);
    const pieces = [...this.#gathered.splice(0), piece];
    this.#size = 0;
    this.#passing = undefined;
    if (frame && obstacle === undefined && !passing) return dispatcher.dispatch(frame, pieces);
    if (frame && obstacle !== undefined) dispatcher.refuseFaults(frame, obstacle);
    const onLeave = frame && dispatcher.follow(frame, passing ? passing.pieces.length > 0 : line.isBlocked);
    if (!passing) return line.join({ pieces, onLeave, isFarewell });
    Object.assign(passing, { isOpen: false, onLeave });
    line.extend(passing, piece);
  }
}

/** Passes one direction of a stream on, and resolves once all of it is written. It closes neither side. */
export function relayFrames(route: FrameRoute): Promise<StreamEnd> {
  return new FrameRelay(route).run();
}
