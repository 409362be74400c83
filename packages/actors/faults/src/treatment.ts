import type { Fault } from '@rehearsal/contract';
import type { Message } from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import type { FaultAction, FaultKind } from './fault-action';
import type { Injection } from './injection';
import { Sabotage } from './sabotage';
import type { WaitingRoom } from './waiting-room';

/** All the faults that were chosen for one message. The actor that carries the message applies them. */
export class Treatment {
  constructor(
    private readonly injections: readonly Injection[],
    private readonly room: WaitingRoom,
  ) {}

  /** For `Message.injected`. */
  get injected(): string[] {
    return this.injections.filter((one) => !(one instanceof Sabotage)).map(({ action }) => action.kind);
  }

  /** Whether it must seem never to have been sent. */
  get hides(): boolean {
    return this.injections.some((one) => one instanceof Sabotage && one.action.kind === 'drop');
  }

  get drops(): boolean {
    return this.#actions('drop').length > 0;
  }

  get dropsReply(): boolean {
    return this.#actions('drop-reply').length > 0;
  }

  get cuts(): boolean {
    return this.#actions('cut').length > 0;
  }

  get reorders(): boolean {
    return this.#actions('reorder').length > 0;
  }

  /** How many times to send it again. */
  get copies(): number {
    return this.#actions('duplicate').reduce((sum, { copies }) => sum + copies, 0);
  }

  /** The topic to send it to instead. */
  get misroute(): string | undefined {
    return this.#actions('misroute').at(-1)?.to;
  }

  /** The fault to answer with instead. */
  get fault(): Fault | undefined {
    return this.#actions('fail').at(-1)?.fault;
  }

  get alters(): boolean {
    return this.#actions('alter').length > 0;
  }

  /** The body value to send instead. It runs the user's functions, so it may throw: tell `FaultPlan.noteError`. */
  altered(value: unknown): unknown {
    return this.#actions('alter').reduce((current, { change }) => change(current), value);
  }

  /** Whether `begin` may take time. */
  get waits(): boolean {
    return this.injections.some(({ action }) => ['delay', 'hold', 'reorder'].includes(action.kind));
  }

  /** When its delays and holds would be over, if they began now. */
  get waitsUntil(): number {
    if (this.#actions('hold').length > 0) return Infinity;
    return this.#actions('delay').reduce((until, { duration }) => until + duration, clock.now());
  }

  /** In place of `begin`, for an actor that does the waiting itself. */
  noteFired(message: Message): void {
    for (const injection of this.injections) injection.noteFired(message);
  }

  /**
   * Call this once with the recorded message: the faults count as fired, and delays, holds and reordering run their
   * course. False means that the plan was reset meanwhile, and the message must go no further.
   */
  async begin(message: Message): Promise<boolean> {
    const goesOn = await this.beginForOne(message);
    if (goesOn && this.waits) message.changeFate({ releasedAt: clock.now() });
    return goesOn;
  }

  /** The same for one delivery of an event, which holds up no other. */
  beginForOne(message: Message): Promise<boolean> {
    return new Promise((resolve) => this.start(message, resolve));
  }

  /** The same, for an actor that must hear at the very moment to keep an order. The result gives the wait up. */
  start(message: Message, done: (goesOn: boolean) => void): () => void {
    for (const injection of this.injections) {
      // A reordering counts only once something has overtaken the message.
      if (injection.action.kind !== 'reorder') injection.noteFired(message);
    }
    const exits: (() => void)[] = [];
    const waitFrom = (index: number): void => {
      const injection = this.injections[index];
      if (injection === undefined) return done(true);
      exits.push(
        this.room.enter(injection, message, (goesOn) => (goesOn ? waitFrom(index + 1) : done(false))),
      );
    };
    waitFrom(0);
    return () => exits.forEach((exit) => exit());
  }

  #actions<Kind extends FaultKind>(kind: Kind): Extract<FaultAction, { kind: Kind }>[] {
    return this.injections
      .map(({ action }) => action)
      .filter((action): action is Extract<FaultAction, { kind: Kind }> => action.kind === kind);
  }
}
