import { holdBack, matchesPattern, type Message, type MessagePattern } from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import { Hold, type Injection } from './injection';

interface Waiter {
  readonly leave: (goesOn: boolean) => void;
  readonly notice: (passed: Message) => void;
}

function takesSameWay(passed: Message, waiting: Message, { to, toService }: MessagePattern): boolean {
  if (passed.from !== waiting.from || (passed.kind === 'event') !== (waiting.kind === 'event')) return false;
  if (passed.kind !== 'event') return true;
  // An earlier event that was still at the broker overtakes nothing, nor does one for other consumers.
  return (
    passed.id > waiting.id && matchesPattern({ ...(to && { to }), ...(toService && { toService }) }, passed)
  );
}

/** Where delayed, held and reordered messages wait. */
export class WaitingRoom {
  readonly #waiters = new Set<Waiter>();

  /** Resolves to true when the message may go on, and to false if the room was cleared. */
  wait(injection: Injection, message: Message): Promise<boolean> {
    const { action } = injection;
    return new Promise((resolve) => {
      let cancelTimer: (() => void) | undefined;
      const until =
        action.kind === 'delay' ? clock.now() + action.duration : action.kind === 'hold' ? Infinity : 0;
      const letGo = holdBack(message, until);
      const leave = (goesOn: boolean): void => {
        letGo();
        cancelTimer?.();
        this.#waiters.delete(waiter);
        resolve(goesOn);
      };
      const notice = (passed: Message): void => {
        if (action.kind !== 'reorder' || passed === message) return;
        if (
          !(action.behind
            ? matchesPattern(action.behind, passed)
            : takesSameWay(passed, message, injection.pattern))
        )
          return;
        injection.noteFired(message);
        leave(true);
      };
      const waiter = { leave, notice };
      this.#waiters.add(waiter);
      if (injection instanceof Hold) injection.whenReleased(() => leave(true));
      else if (action.kind === 'delay') cancelTimer = clock.after(action.duration, () => leave(true));
      else if (action.kind === 'reorder') cancelTimer = clock.after(action.within, () => leave(true));
      else leave(true);
    });
  }

  /** @param onError Takes what a predicate of the user's throws. */
  notePassed(message: Message, onError: (error: unknown) => void): void {
    if (this.#waiters.size === 0) return;
    for (const waiter of [...this.#waiters]) {
      try {
        waiter.notice(message);
      } catch (error) {
        onError(error);
      }
    }
  }

  clear(): void {
    for (const waiter of [...this.#waiters]) waiter.leave(false);
  }
}
