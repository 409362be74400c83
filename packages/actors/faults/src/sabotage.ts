import type { Message, MessagePattern } from '@rehearsal/core';
import type { FaultAction } from './fault-action';
import { Injection } from './injection';

/**
 * A fault that stands for a bug in the sender. The trace shows what such a sender would have sent, with no mark of
 * ours; `verify()` knows nothing of it; and it outlasts resets, until it is removed.
 */
export class Sabotage extends Injection {
  #hasReordered = false;

  /** @param suits A further test of each message that matches. */
  constructor(
    pattern: MessagePattern,
    action: FaultAction,
    private readonly suits?: (message: Message) => boolean,
  ) {
    super(pattern, {}, action);
  }

  /** It reorders only once between resets, since the last message has none to overtake it. */
  override chooses(message: Message): boolean {
    if (this.#hasReordered || !super.chooses(message) || this.suits?.(message) === false) return false;
    this.#hasReordered = this.action.kind === 'reorder';
    return true;
  }

  rearm(): void {
    this.#hasReordered = false;
  }
}
