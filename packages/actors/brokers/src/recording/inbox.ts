import { clock } from '@rehearsal/support';
import type { BrokerEvent, Party } from '../broker-event';
import { EventShelf } from './event-shelf';
import type { RecordedEvent } from './recorded-event';

/** How long an inbox must be still before we stop waiting for its events: with a reason to miss them, and without. */
const PATIENCE = { inDoubt: 1000, otherwise: 2000 };

/** What a queue does with the events that it does not deliver, as far as we know. */
export interface QueueRules<Event extends BrokerEvent = BrokerEvent> {
  expires(event: Event): boolean;
  /** In how many milliseconds an event that comes now will expire. Ask once for each. */
  lifetimeOf(event: Event): number | undefined;
  /** The event as the broker sends it on when the queue gives it up. */
  deadLetterOf(event: Event): Event | undefined;
  /** Whether a dead letter may take ways that we do not know. */
  readonly hasUnseenExit: boolean;
  /** An event has expired here within this time, though we knew of no such rule. */
  learnLifetime(lifetime: number): void;
}

/**
 * Our picture of a place where the broker keeps events for consumers: a queue, a session or a shared subscription.
 * While a consumer attends to it, the events that it holds are in flight.
 */
export class Inbox {
  /** Whether events may leave it by other ways than a tap: they expire, overflow or go to a consumer we do not see. */
  isLeaky = false;
  /** Whether events may come to it by ways that we do not know. */
  hasUnseenWays = false;
  /** Who consumes from it, or last did. */
  consumers: readonly Party[] = [];
  rules: QueueRules | undefined;
  readonly waiting = new EventShelf();
  /** Those that we stopped waiting for. One may come after all. */
  readonly lapsed = new EventShelf();
  /** Those that were rejected or have expired. One may turn up as a dead letter. */
  readonly givenUp = new EventShelf();
  readonly #onLeaving = new Map<RecordedEvent, (() => void)[]>();
  #isAttended = false;
  #isInDoubt = false;
  #movedAt = 0;
  #cancelWatch: (() => void) | undefined;

  /** @param ping Resolves when the broker has answered us. Left out for a broker that discards nothing unasked. */
  constructor(
    readonly name: string,
    private readonly ping?: () => Promise<unknown>,
  ) {}

  get isAttended(): boolean {
    return this.#isAttended;
  }

  /** Whether the event will stay here until a consumer comes. */
  strands(event: RecordedEvent): boolean {
    return !this.#isAttended && !this.isLeaky && this.waiting.has(event);
  }

  /** @param onLeaving Called when this copy of the event is no longer here, for whatever reason. */
  expect(event: RecordedEvent, onLeaving?: () => void): void {
    if (this.waiting.isEmpty) this.#isInDoubt = false;
    this.waiting.add(event);
    if (onLeaving) this.#onLeaving.set(event, [...(this.#onLeaving.get(event) ?? []), onLeaving]);
    if (!event.inboxes.includes(this)) event.inboxes.push(this);
    if (this.#isAttended) event.depart();
    this.#movedAt = clock.now();
    if (this.isLeaky) this.doubt();
    else if (this.ping) this.#watch();
  }

  /** One copy of the event has left. False if none was here. */
  withdraw(event: RecordedEvent): boolean {
    if (!this.waiting.remove(event)) return false;
    this.#movedAt = clock.now();
    this.#left(event);
    return true;
  }

  attend(isAttended: boolean): void {
    if (isAttended === this.#isAttended) return;
    this.#isAttended = isAttended;
    for (const event of this.waiting.all) {
      if (isAttended) event.depart();
      else event.arrive();
    }
    // The broker may have let some go while nobody was there.
    this.#movedAt = clock.now();
    this.doubt();
  }

  clear(): void {
    const events = this.waiting.all;
    for (const shelf of [this.waiting, this.lapsed, this.givenUp]) shelf.clear();
    for (const event of events) this.#left(event);
  }

  /** Something happened after which the events may never come. If one comes after all, it is still recorded. */
  doubt(): void {
    if (this.waiting.isEmpty || !this.#isAttended) return;
    if (!this.#isInDoubt) {
      this.#isInDoubt = true;
      this.#movedAt = clock.now();
      this.#cancelWatch?.();
      this.#cancelWatch = undefined;
    }
    this.#watch();
  }

  #left(event: RecordedEvent): void {
    const listeners = this.#onLeaving.get(event);
    const listener = listeners?.shift();
    if (listeners?.length === 0) this.#onLeaving.delete(event);
    listener?.();
    if (this.#isAttended) event.arrive();
  }

  get #patienceLeft(): number {
    return this.#movedAt + (this.#isInDoubt ? PATIENCE.inDoubt : PATIENCE.otherwise) - clock.now();
  }

  /** A broker may discard an event for reasons that no client is told: a policy, an access rule, a full queue. */
  #watch(): void {
    if (this.#cancelWatch || !this.#isAttended || this.waiting.isEmpty) return;
    const decide = async (): Promise<void> => {
      // A broker that has stalled has lost nothing, and after a stall of ours the sockets must first get their turn.
      if (this.#patienceLeft <= 0 && !this.waiting.isEmpty) await this.ping?.().catch(() => undefined);
      await clock.nextTurn();
      if (this.#cancelWatch !== cancel) return;
      this.#cancelWatch = undefined;
      if (this.#patienceLeft <= 0 && this.#isAttended) this.#giveUpWaiting();
      if (this.#isInDoubt || this.ping) this.#watch();
    };
    const cancel = clock.after(Math.max(0, this.#patienceLeft), () => void decide(), { keepAlive: false });
    this.#cancelWatch = cancel;
  }

  #giveUpWaiting(): void {
    const events = this.waiting.all;
    this.#movedAt = clock.now();
    // A consumer that is still at work may have asked for one event at a time.
    if (!this.#isInDoubt && (events.at(-1)?.period.unansweredDeliveries ?? 0) > 0) return;
    for (const event of events) {
      if (!event.period.isOver) this.lapsed.add(event);
      this.withdraw(event);
    }
  }
}
