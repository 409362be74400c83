import type { Arrival } from '../adapter';
import type { BrokerEvent } from '../broker-event';
import { keepsHeaders, type Fingerprint } from './fingerprint';
import type { Inbox } from './inbox';
import type { RecordedEvent } from './recorded-event';

interface Alike {
  readonly events: RecordedEvent[];
  /** How many of them each inbox is known to have had. */
  had?: Map<Inbox, number>;
}

function firstNotIn(inbox: Inbox, alike: Alike, delivered: Fingerprint): RecordedEvent | undefined {
  const { events } = alike;
  let count = (alike.had ??= new Map<Inbox, number>()).get(inbox) ?? 0;
  while (events[count]?.inboxes.includes(inbox)) count++;
  alike.had.set(inbox, count);
  for (let index = count; index < events.length; index++) {
    const event = events[index] as RecordedEvent;
    if (!event.inboxes.includes(inbox) && keepsHeaders(event.fingerprint, delivered)) return event;
  }
  return events[count];
}

/** Finds the publish behind a delivery that no inbox expected: a retained event, or one that took a way unknown to us. */
export class EventRegister {
  #current = new Map<string, Alike>();
  /** What went through us before a reset. */
  readonly #forgotten = new Set<string>();
  readonly #fromOutside = new WeakSet<RecordedEvent>();

  constructor(private readonly hasOutsiders: boolean) {}

  add(event: RecordedEvent, isFromOutside = false): void {
    const { content, ids } = event.fingerprint;
    this.#file(content, event);
    if (ids !== '') this.#file(content + ids, event);
    if (isFromOutside) this.#fromOutside.add(event);
  }

  /** Whether a service or the test has published such an event, or with `orSeen` anybody. */
  recall(fingerprints: readonly Fingerprint[], orSeen = false): 'current' | 'forgotten' | undefined {
    const keys = fingerprints.map(({ content, ids }) => content + ids);
    if (keys.some((key) => (orSeen ? this.#current.has(key) : this.#isOurs(this.#current.get(key)))))
      return 'current';
    return keys.some((key) => this.#forgotten.has(key)) ? 'forgotten' : undefined;
  }

  /** `'forgotten'` for an event from before a reset; undefined for one that was never seen. */
  find(
    fingerprints: readonly Fingerprint[],
    { event, inboxes, isReplay, mayBeOld }: Arrival<BrokerEvent>,
  ): RecordedEvent | 'forgotten' | undefined {
    const keys = fingerprints.map(({ content, ids }) => content + ids);
    const alike = keys.map((key) => this.#current.get(key)).find(Boolean);
    const latest = alike?.events.at(-1);
    const isRepeat = isReplay || event.deaths !== undefined;
    if (alike === undefined || latest === undefined) {
      return mayBeOld && keys.some((key) => this.#forgotten.has(key)) ? 'forgotten' : undefined;
    }
    const [inbox] = inboxes;
    if (inbox?.hasUnseenWays)
      return firstNotIn(inbox, alike, fingerprints[0] as Fingerprint) ?? (isRepeat ? latest : undefined);
    // An outsider may well say again what was said before.
    const mayBeNew = !isRepeat && (this.hasOutsiders || this.#fromOutside.has(latest));
    return mayBeNew && inboxes.some((one) => latest.inboxes.includes(one)) ? undefined : latest;
  }

  forget(): void {
    for (const [key, alike] of this.#current) if (this.#isOurs(alike)) this.#forgotten.add(key);
    this.#current = new Map();
  }

  #isOurs(alike: Alike | undefined): boolean {
    return alike?.events.some((event) => !this.#fromOutside.has(event)) ?? false;
  }

  #file(key: string, event: RecordedEvent): void {
    const alike = this.#current.get(key);
    if (alike) alike.events.push(event);
    else this.#current.set(key, { events: [event] });
  }
}
