import type { Delivery } from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import type { Adapter } from '../adapter';
import type { BrokerEvent } from '../broker-event';
import type { Fingerprint } from '../recording/fingerprint';
import type { Inbox } from '../recording/inbox';
import type { RecordedEvent } from '../recording/recorded-event';
import type { MockConsumers } from './mock-consumers';

/** How long an expired event stays in flight if we cannot tell where it goes. */
const UNSEEN_JOURNEY = 250;

/** A queue whose consumer is away delays an event only if that expires within the time of a test. */
const LONGEST_OUTAGE = 60_000;

type DeadLettered = NonNullable<Delivery['deadLettered']>;

/** Follows an event inside the broker: into its queues, through a delay, and onwards as a dead letter. */
export class Router {
  /** How long the dead letters of a queue have been away, where they go through a delay that we cannot see. */
  readonly #detours = new WeakMap<Inbox, number>();
  readonly #expiries = new WeakMap<RecordedEvent, Map<Inbox, number>>();
  /** Ends the wait for an event that is on such a detour. */
  readonly #onReturn = new WeakMap<RecordedEvent, () => void>();

  constructor(
    private readonly adapter: Adapter,
    private readonly mocks: MockConsumers,
  ) {}

  /**
   * The event enters the broker, or leaves a queue as a dead letter.
   * @param expiredIn The queues that it has expired in since anybody had it. The broker ends such a circle.
   */
  enter(
    recorded: RecordedEvent,
    event: BrokerEvent,
    death?: DeadLettered,
    expiredIn: readonly Inbox[] = [],
  ): void {
    const { message, period } = recorded;
    const isJudged = this.mocks.all.size > 0 && period.trace.eras.ofMessage(message) !== undefined;
    const takers = isJudged ? this.mocks.takers(message, event, death !== undefined) : [];
    for (const inbox of this.adapter.route(event)) {
      if (expiredIn.includes(inbox)) continue;
      const lifetime = inbox.rules?.lifetimeOf(event);
      if (lifetime === undefined) inbox.expect(recorded);
      else this.#age(recorded, event, inbox, lifetime, expiredIn);
    }
    if (takers.length > 0) this.mocks.offer(takers, recorded, event, death);
  }

  /** A consumer has given the event back, to be delivered again. Its time in the queue runs on. */
  requeue(recorded: RecordedEvent, event: BrokerEvent, inbox: Inbox): void {
    const expiry = this.#expiries.get(recorded)?.get(inbox);
    if (expiry === undefined) inbox.expect(recorded);
    else this.#age(recorded, event, inbox, Math.max(0, expiry - clock.now()), []);
  }

  /** A consumer has rejected the event for good. */
  reject(recorded: RecordedEvent, event: BrokerEvent, inbox: Inbox): void {
    this.#giveUp(recorded, event, inbox, 'rejected', []);
  }

  /** The event behind a dead letter that no inbox expected, which is now followed from where it has turned up. */
  findDeadLetter(event: BrokerEvent, fingerprints: readonly Fingerprint[]): RecordedEvent | undefined {
    const inboxes = [...this.adapter.inboxes()];
    const [latest] = event.deaths ?? [];
    for (const { queue } of event.deaths ?? []) {
      const source = inboxes.find(({ name }) => name === queue);
      const shelf =
        source && [source.givenUp, source.lapsed, source.waiting].find((one) => one.find(fingerprints));
      const recorded = shelf?.find(fingerprints);
      if (!source || !shelf || !recorded || !latest) continue;
      const wasFollowed = shelf === source.givenUp && source.rules?.deadLetterOf(event) !== undefined;
      const away = clock.now() - (recorded.message.deliveries.at(-1) ?? recorded.message).time;
      if (latest.reason === 'expired' && latest.queue !== queue) this.#detours.set(source, away);
      else if (latest.reason === 'expired' && !source.isAttended) source.rules?.learnLifetime(away);
      recorded.depart();
      this.#onReturn.get(recorded)?.();
      if (shelf === source.waiting) source.withdraw(recorded);
      else shelf.remove(recorded);
      if (!wasFollowed && !recorded.period.isOver)
        this.enter(recorded, event, { from: latest.queue, reason: latest.reason });
      queueMicrotask(() => recorded.arrive());
      return recorded;
    }
    return undefined;
  }

  #giveUp(
    recorded: RecordedEvent,
    event: BrokerEvent,
    inbox: Inbox,
    reason: string,
    expiredIn: readonly Inbox[],
  ): void {
    if (recorded.period.isOver || inbox.rules === undefined) return;
    const deadLetter = inbox.rules.deadLetterOf(event);
    if (deadLetter === undefined || inbox.rules.hasUnseenExit) inbox.givenUp.add(recorded);
    if (deadLetter && inbox.rules.hasUnseenExit)
      recorded.lastSeen = `it left "${inbox.name}" as a dead letter, by bindings that were made before the run`;
    const detour = this.#detours.get(inbox);
    if (detour !== undefined)
      this.#onReturn.set(
        recorded,
        this.#delay(recorded, `it is delayed on its way from "${inbox.name}"`, detour + UNSEEN_JOURNEY),
      );
    if (deadLetter) this.enter(recorded, deadLetter, { from: inbox.name, reason }, expiredIn);
  }

  #age(
    recorded: RecordedEvent,
    event: BrokerEvent,
    inbox: Inbox,
    lifetime: number,
    earlier: readonly Inbox[],
  ): void {
    const expiredIn = [...earlier, inbox];
    this.#expiries.set(
      recorded,
      (this.#expiries.get(recorded) ?? new Map<Inbox, number>()).set(inbox, clock.now() + lifetime),
    );
    const isSoon = inbox.consumers.length === 0 || lifetime <= LONGEST_OUTAGE;
    const isDelayed = isSoon && this.#leadsToSomebody(recorded, event, inbox, expiredIn);
    const expire = (): void => {
      // With a consumer there, only the broker knows which came first.
      if (inbox.isAttended) {
        endDelay?.();
        return inbox.doubt();
      }
      recorded.depart();
      if (inbox.withdraw(recorded)) this.#giveUp(recorded, event, inbox, 'expired', expiredIn);
      if (isDelayed && inbox.rules?.hasUnseenExit)
        this.#onReturn.set(recorded, this.#delay(recorded, whereabouts, UNSEEN_JOURNEY));
      recorded.arrive();
    };
    const whereabouts = `it waits in the delay queue "${inbox.name}" for ${Math.round(lifetime)} ms`;
    const cancel = clock.after(lifetime, expire, { keepAlive: false });
    const endDelay = isDelayed ? this.#delay(recorded, whereabouts) : undefined;
    inbox.expect(recorded, () => {
      cancel();
      endDelay?.();
    });
  }

  /** Keeps the event in flight until the result is called, the limit has passed or the broker is reset. */
  #delay(recorded: RecordedEvent, whereabouts: string, limit?: number): () => void {
    if (recorded.period.isOver) return () => {};
    let isWaiting = true;
    const end = (): void => {
      if (!isWaiting) return;
      isWaiting = false;
      cancel?.();
      stopListening();
      recorded.locate();
      recorded.arrive();
    };
    const cancel = limit === undefined ? undefined : clock.after(limit, end, { keepAlive: false });
    const stopListening = recorded.period.onClose(end);
    recorded.depart();
    recorded.locate(whereabouts);
    return end;
  }

  /** Nobody need wait for an event that will only move to another queue that nobody reads. */
  #leadsToSomebody(
    recorded: RecordedEvent,
    event: BrokerEvent,
    inbox: Inbox,
    passed: readonly Inbox[],
  ): boolean {
    if (inbox.rules?.hasUnseenExit) return true;
    const deadLetter = inbox.rules?.deadLetterOf(event);
    if (deadLetter === undefined) return false;
    if (this.mocks.takers(recorded.message, deadLetter, true).length > 0) return true;
    return [...this.adapter.route(deadLetter)].some((next) => {
      if (passed.includes(next)) return false;
      if (next.consumers.length > 0) return true;
      return (
        next.rules?.expires(deadLetter) &&
        this.#leadsToSomebody(recorded, deadLetter, next, [...passed, next])
      );
    });
  }
}
