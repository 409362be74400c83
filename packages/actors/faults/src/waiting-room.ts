import { choosesMessage, holdBack, matchesPattern, type Message, type MessagePattern } from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import { Hold, type Injection } from './injection';

interface Waiter {
  /** Only a message with a higher id can let it go on. */
  readonly after: number;
  readonly onLeave: (goesOn: boolean) => void;
  /** False if it had left already. */
  readonly exit: () => boolean;
  readonly notice: (passed: Message) => void;
}

function takesSameWay(passed: Message, waiting: Message, { to, toService, group }: MessagePattern): boolean {
  if (passed.stream !== waiting.stream || (passed.isProbe && !waiting.isProbe)) return false;
  if (passed.from !== waiting.from || (passed.kind === 'event') !== (waiting.kind === 'event')) return false;
  // An event for other consumers overtakes nothing.
  return (
    passed.kind !== 'event' ||
    matchesPattern({ ...(to && { to }), ...(toService && { toService }), ...(group && { group }) }, passed)
  );
}

/** Where delayed, held and reordered messages wait. */
export class WaitingRoom {
  readonly #waiters = new Set<Waiter>();
  /** Those that wait to be overtaken, in the order of `after`. A stream may have thousands. */
  readonly #givingWay: Waiter[] = [];

  /**
   * `onLeave` hears true when the message may go on, and false if the room was cleared. The result takes the message
   * out with no word to it.
   */
  enter(injection: Injection, message: Message, onLeave: (goesOn: boolean) => void): () => void {
    const { action } = injection;
    let cancelTimer: (() => void) | undefined;
    const until =
      action.kind === 'delay' ? clock.now() + action.duration : action.kind === 'hold' ? Infinity : 0;
    const letGo = holdBack(message, until);
    const exit = (): boolean => {
      letGo();
      cancelTimer?.();
      if (!this.#waiters.delete(waiter)) return false;
      if (action.kind === 'reorder') this.#givingWay.splice(this.#givingWay.indexOf(waiter), 1);
      return true;
    };
    const goOn = (): void => {
      if (exit()) onLeave(true);
    };
    const notice = (passed: Message): void => {
      if (action.kind !== 'reorder' || passed === message || !this.#waiters.has(waiter)) return;
      const { behind } = action;
      if (!(behind ? choosesMessage(behind, passed) : takesSameWay(passed, message, injection.pattern)))
        return;
      injection.noteFired(message);
      goOn();
    };
    // An earlier message that is still on its way overtakes nothing. It counts only if the test has named it.
    const after = action.kind === 'reorder' && action.behind ? 0 : message.id;
    const waiter = { after, onLeave, exit, notice };
    this.#waiters.add(waiter);
    if (action.kind === 'reorder')
      this.#givingWay.splice(this.#givingWay.findLastIndex((other) => other.after <= after) + 1, 0, waiter);
    if (injection instanceof Hold) injection.whenReleased(goOn);
    else if (action.kind === 'delay') cancelTimer = clock.after(action.duration, goOn);
    else if (action.kind === 'reorder') cancelTimer = clock.after(action.within, goOn);
    else goOn();
    return exit;
  }

  /** @param onError Takes what a predicate of the user's throws. */
  notePassed(message: Message, onError: (error: unknown) => void): void {
    if (this.#givingWay.length === 0) return;
    const end = this.#givingWay.findIndex(({ after }) => after >= message.id);
    for (const waiter of this.#givingWay.slice(0, end < 0 ? undefined : end)) {
      try {
        waiter.notice(message);
      } catch (error) {
        onError(error);
      }
    }
  }

  clear(): void {
    // All are out before the first hears of it, so that none overtakes another now.
    for (const { onLeave } of [...this.#waiters].filter(({ exit }) => exit())) onLeave(false);
  }
}
