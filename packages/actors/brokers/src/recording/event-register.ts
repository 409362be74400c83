import type { Arrival } from '../adapter';
import type { BrokerEvent } from '../broker-event';
import type { Fingerprint } from './fingerprint';
import type { RecordedEvent } from './recorded-event';

/** Finds the publish behind a delivery that no inbox expected: a retained event, or one that took a way unknown to us. */
export class EventRegister {
  #latest = new Map<string, RecordedEvent>();
  /** What went through us before a reset. */
  readonly #forgotten = new Set<string>();
  readonly #fromOutside = new WeakSet<RecordedEvent>();

  constructor(private readonly hasOutsiders: boolean) {}

  add(event: RecordedEvent, isFromOutside = false): void {
    const { content, ids } = event.fingerprint;
    this.#latest.set(content, event);
    if (ids !== '') this.#latest.set(content + ids, event);
    if (isFromOutside) this.#fromOutside.add(event);
  }

  /** `'forgotten'` for an event from before a reset; undefined for one that was never seen. */
  find(
    { content, ids }: Fingerprint,
    { inboxes, isReplay }: Arrival<BrokerEvent>,
  ): RecordedEvent | 'forgotten' | undefined {
    const latest = this.#latest.get(content + ids);
    // An outsider may well say again what was said before.
    if (this.hasOutsiders && !isReplay) {
      return inboxes.some((inbox) => latest?.inboxes.includes(inbox)) ? undefined : latest;
    }
    return latest ?? (this.#forgotten.has(content + ids) ? 'forgotten' : undefined);
  }

  forget(): void {
    for (const [key, event] of this.#latest) if (!this.#fromOutside.has(event)) this.#forgotten.add(key);
    this.#latest = new Map();
  }
}
