import type { Message } from '../messages/message';

export type FlightListener = (message: Message, change: 1 | -1) => void;

/** Counts the journeys that a trace's messages are on. Several actors may carry one message. */
export class Flights {
  readonly #counts = new Map<Message, number>();
  readonly #listeners = new Set<FlightListener>();

  get messages(): Message[] {
    return [...this.#counts.keys()];
  }

  get size(): number {
    return this.#counts.size;
  }

  /** @param isListed Whether the trace lists the message. Only the listeners hear of one that it leaves out. */
  launch(message: Message, isListed: boolean): void {
    for (const listener of this.#listeners) listener(message, 1);
    if (isListed) this.#counts.set(message, (this.#counts.get(message) ?? 0) + 1);
  }

  /** Whether the message was counted. */
  land(message: Message): boolean {
    for (const listener of this.#listeners) listener(message, -1);
    const count = this.#counts.get(message);
    if (count === undefined) return false;
    if (count > 1) this.#counts.set(message, count - 1);
    else this.#counts.delete(message);
    return true;
  }

  subscribe(listener: FlightListener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  clear(): void {
    this.#counts.clear();
  }
}
