import type { Fault } from '@rehearsal/contract';
import { COPY_NOTE, holdBack, type Message } from '@rehearsal/core';
import type { FaultPlan, Treatment } from '@rehearsal/faults';
import { clock } from '@rehearsal/support';
import type { Frame, Framing, Piece } from '../framing';
import type { Line, Turn, TurnEnd } from './line';
import type { RelayLog } from './relay-log';

interface Sending {
  readonly frame: Frame;
  readonly pieces: readonly Piece[];
}

const COPY = { injected: ['duplicate'], note: COPY_NOTE };

/** Records each frame of one direction, applies its faults, and gives it its turn in the line. */
export class Dispatcher {
  /** Until when the faults so far keep the line from moving. */
  #blockedUntil = 0;

  constructor(
    private readonly line: Line,
    private readonly framing: Framing,
    private readonly log: RelayLog,
    private readonly plan: FaultPlan,
    private readonly onCut: (fault: Fault | undefined) => void,
  ) {}

  get expectsFaults(): boolean {
    return this.plan.awaitsFramesOf(this.log.request);
  }

  /** For a frame of which nothing has been written. */
  dispatch(frame: Frame, pieces: Piece[]): void {
    const chosen = this.#choose(frame);
    if (chosen?.treatment.hides) return this.#hide(chosen.treatment, chosen.draft);
    if (chosen) return this.#treat({ frame, pieces }, chosen.treatment, chosen.draft);
    this.line.join({ pieces, onLeave: this.follow(frame, this.line.isBlocked) });
  }

  /** For a frame that faults cannot reach, for this reason. One that chooses it is reported. */
  refuseFaults(frame: Frame, obstacle: string): void {
    const chosen = this.#choose(frame);
    if (chosen) this.plan.noteError(chosen.draft, obstacle);
  }

  /** Records a frame that has no fault. The result is its turn's `onLeave`. */
  follow(frame: Frame, mustWait: boolean): (end: TurnEnd) => void {
    const message = this.log.receive(frame, { outcome: mustWait ? 'pending' : 'delivered' });
    const land = mustWait ? this.#launch(message, true) : undefined;
    return (end) => {
      land?.(end);
      if (end === 'delivered') this.#notePassed(message);
    };
  }

  #choose(frame: Frame): { treatment: Treatment; draft: Message } | undefined {
    if (!this.expectsFaults) return undefined;
    const draft = this.log.recorder.draft(this.log.recordOf(frame));
    const treatment = this.plan.treat(draft);
    return treatment && { treatment, draft };
  }

  /** It must seem never to have been sent. */
  #hide(treatment: Treatment, draft: Message): void {
    this.line.isDisturbed = true;
    this.log.withhold();
    treatment.noteFired(draft);
  }

  #treat(original: Sending, treatment: Treatment, draft: Message): void {
    const { line, log } = this;
    const { copies, drops, fault, alters, reorders, injected } = treatment;
    const cuts = treatment.cuts || fault !== undefined;
    const { frame, pieces } = alters ? this.#altered(original, treatment, draft) : original;
    const times = drops || cuts ? 0 : 1 + copies;
    const message = log.receive(frame, { outcome: 'pending', injected });
    const land = this.#launch(message, treatment.waits || line.isBlocked);
    const turn: Turn = {
      pieces: Array.from({ length: times }, () => pieces).flat(),
      wait: reorders ? 'giving-way' : 'blocking',
      onLeave: (end) => {
        giveUp();
        land(end === 'delivered' && times === 0 ? 'dropped' : end);
        if (end === 'delivered' && cuts) this.onCut(fault);
        if (end !== 'delivered' || times === 0) return;
        const repeats = Array.from({ length: copies }, () =>
          log.record(frame, { ...(injected.includes('duplicate') && COPY), outcome: message.outcome }),
        );
        for (const passed of [message, ...repeats]) this.#notePassed(passed);
      },
    };
    if (times !== 1 || alters || reorders) line.isDisturbed = true;
    if (!reorders) this.#blockedUntil = Math.max(this.#blockedUntil, treatment.waitsUntil);
    const giveUp = treatment.start(message, (goesOn) => {
      // What stands behind a frame when its test ends is of that test too, and the next must not get it unseen.
      if (!goesOn) return line.dropFrames();
      turn.wait = undefined;
      line.advance();
    });
    line.join(turn);
  }

  /** If that cannot be done it goes on unchanged, and `verify()` says why. */
  #altered(original: Sending, treatment: Treatment, draft: Message): Sending {
    try {
      const frame = this.log.codec.alter(original.frame, (body) => treatment.altered(body));
      return { frame, pieces: [{ bytes: this.framing.write(frame), role: 'last' }] };
    } catch (error) {
      this.plan.noteError(draft, error);
      return original;
    }
  }

  /** Counts a frame as in flight, until the result is told what became of it. */
  #launch(message: Message, waits: boolean): (end: TurnEnd) => void {
    const { recorder } = this.log;
    if (!this.line.isBlocked) this.#blockedUntil = 0;
    const letGo = holdBack(message, this.#blockedUntil);
    recorder.launch(message);
    return (end) => {
      letGo();
      const outcome = end === 'delivered' && waits && this.line.isDeserted ? 'aborted' : end;
      const releasedAt = waits && outcome === 'delivered' ? clock.now() : undefined;
      const note = outcome === 'aborted' ? 'its stream was closed before it could pass' : undefined;
      recorder.update(message, { outcome, releasedAt, note });
      recorder.land(message);
    };
  }

  #notePassed(message: Message): void {
    this.log.noteSent(message);
    this.plan.notePassed(message);
  }
}
