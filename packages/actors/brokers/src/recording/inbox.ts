import { clock } from '@rehearsal/support';
import type { Party } from '../broker-event';
import type { Fingerprint } from './fingerprint';
import type { RecordedEvent } from './recorded-event';

/** How long an inbox that may have lost its events must be still before we stop waiting for them. */
const PATIENCE = 1000;

/**
 * Our picture of a place where the broker keeps events for consumers: a queue, a session or a shared subscription.
 * While a consumer attends to it, the events that it holds are in flight.
 */
export class Inbox {
  /** Whether events may leave it by other ways than a tap: they expire, overflow or go to a consumer we do not see. */
  isLeaky = false;
  /** Who consumes from it, or last did. */
  consumers: readonly Party[] = [];
  readonly #waiting = new Map<string, RecordedEvent[]>();
  #isAttended = false;
  #cancelDoubt: (() => void) | undefined;
  #movements = 0;

  constructor(readonly name: string) {}

  get isAttended(): boolean {
    return this.#isAttended;
  }

  /** Whether the event will stay here until a consumer comes. */
  strands(event: RecordedEvent): boolean {
    if (this.#isAttended || this.isLeaky) return false;
    return (this.#waiting.get(event.fingerprint.content)?.lastIndexOf(event) ?? -1) >= 0;
  }

  expect(event: RecordedEvent): void {
    const { content } = event.fingerprint;
    const alike = this.#waiting.get(content);
    if (alike) alike.push(event);
    else this.#waiting.set(content, [event]);
    if (!event.inboxes.includes(this)) event.inboxes.push(this);
    if (this.#isAttended) event.depart();
    this.#movements++;
    if (this.isLeaky) this.doubt();
  }

  /** The expected event that a delivery is. One from before a reset may have been purged, so it is the last choice. */
  find({ content, ids }: Fingerprint): RecordedEvent | undefined {
    const alike = this.#waiting.get(content);
    const fits = (event: RecordedEvent): boolean => ids === '' || event.fingerprint.ids === ids;
    return alike?.find((event) => !event.period.isOver && fits(event)) ?? alike?.find(fits);
  }

  /** One copy of the event has left. */
  withdraw(event: RecordedEvent): void {
    const { content } = event.fingerprint;
    const alike = this.#waiting.get(content) ?? [];
    const index = alike.indexOf(event);
    if (index < 0) return;
    alike.splice(index, 1);
    if (alike.length === 0) this.#waiting.delete(content);
    if (this.#waiting.size === 0) this.#stopDoubting();
    this.#movements++;
    if (this.#isAttended) event.arrive();
  }

  attend(isAttended: boolean): void {
    if (isAttended === this.#isAttended) return;
    this.#isAttended = isAttended;
    for (const event of [...this.#waiting.values()].flat()) {
      if (isAttended) event.depart();
      else event.arrive();
    }
    // The broker may have let some go while nobody was there.
    if (isAttended) this.doubt();
    else this.#stopDoubting();
  }

  clear(): void {
    const events = [...this.#waiting.values()].flat();
    this.#waiting.clear();
    this.#stopDoubting();
    if (this.#isAttended) for (const event of events) event.arrive();
  }

  /** Something happened after which the events may never come. If one comes after all, it is still recorded. */
  doubt(): void {
    if (this.#cancelDoubt || !this.#isAttended || this.#waiting.size === 0) return;
    const seen = this.#movements;
    const decide = async (): Promise<void> => {
      // After a stall the timer fires before the sockets that are already readable get their turn.
      await clock.nextTurn();
      if (this.#cancelDoubt !== cancel) return;
      this.#cancelDoubt = undefined;
      if (this.#movements === seen) this.clear();
      else this.doubt();
    };
    const cancel = clock.after(PATIENCE, () => void decide(), { keepAlive: false });
    this.#cancelDoubt = cancel;
  }

  #stopDoubting(): void {
    this.#cancelDoubt?.();
    this.#cancelDoubt = undefined;
  }
}
