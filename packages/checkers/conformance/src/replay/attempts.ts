import type { Message } from '@rehearsal/core';
import { isLost } from './arrivals';
import type { Stepper } from './stepper';

/** A lost message moves the conversation nowhere, so that it can be sent again. But sending it must have been allowed. */
export class Attempts {
  /** Where the conversation would be if the latest lost messages had arrived, as their senders may believe. */
  #believed: Stepper | undefined;

  constructor(private readonly actual: Stepper) {}

  /** Hears of each message before the stepper does. */
  allows(message: Message): boolean {
    const isAttempt = isLost(message) && message.answers === undefined;
    if (this.#believed?.advance(message, isAttempt) === 'deviates') this.#believed = undefined;
    if (!isAttempt || this.#believed !== undefined) return true;
    this.#believed = this.actual.fork();
    return this.#believed.advance(message, true) !== 'deviates';
  }
}
