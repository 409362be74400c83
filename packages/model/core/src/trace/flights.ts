import type { Message } from '../messages/message';

export type FlightListener = (message: Message, change: 1 | -1) => void;

/** So that a short list is not closed up at every landing. */
const SPARE_SLOTS = 32;

/**
 * Counts the journeys that a trace's messages are on. Several actors may carry one message. Each message knows its slot
 * in a list, since a `Map` is slow when a million come and go.
 */
export class Flights {
  size = 0;
  /** In the order of their launches, with a gap for each that has landed. */
  #slots: (Message | undefined)[] = [];
  #counts: number[] = [];
  readonly #listeners = new Set<FlightListener>();

  get messages(): Message[] {
    return this.#slots.filter((message) => message !== undefined);
  }

  /** @param isListed Whether the trace lists the message. Only the listeners hear of one that it leaves out. */
  launch(message: Message, isListed: boolean): void {
    this.#tell(message, 1);
    if (!isListed) return;
    if (this.#has(message)) this.#count(message, 1);
    else this.#add(message, 1);
  }

  /** Whether the message was counted. */
  land(message: Message): boolean {
    this.#tell(message, -1);
    if (!this.#has(message)) return false;
    if (this.#count(message, -1) > 0) return true;
    this.#slots[message.flightSlot] = undefined;
    if (--this.size * 4 + SPARE_SLOTS < this.#slots.length) this.#closeGaps();
    return true;
  }

  subscribe(listener: FlightListener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  clear(): void {
    this.#slots = [];
    this.#counts = [];
    this.size = 0;
  }

  #has(message: Message): boolean {
    return message.flightSlot < this.#slots.length && this.#slots[message.flightSlot] === message;
  }

  #count({ flightSlot }: Message, change: 1 | -1): number {
    return (this.#counts[flightSlot] = (this.#counts[flightSlot] ?? 0) + change);
  }

  #add(message: Message, count: number): void {
    message.flightSlot = this.#slots.push(message) - 1;
    this.#counts.push(count);
    this.size++;
  }

  #closeGaps(): void {
    const [slots, counts] = [this.#slots, this.#counts];
    this.clear();
    slots.forEach((message, slot) => message && this.#add(message, counts[slot] as number));
  }

  #tell(message: Message, change: 1 | -1): void {
    if (this.#listeners.size > 0) for (const listener of this.#listeners) listener(message, change);
  }
}
