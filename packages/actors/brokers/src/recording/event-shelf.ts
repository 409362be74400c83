import { keepsHeaders, type Fingerprint } from './fingerprint';
import type { RecordedEvent } from './recorded-event';

/** Events in the order of their coming, to be found by their fingerprints. One may be there several times. */
export class EventShelf {
  readonly #byContent = new Map<string, RecordedEvent[]>();

  get isEmpty(): boolean {
    return this.#byContent.size === 0;
  }

  get all(): RecordedEvent[] {
    return [...this.#byContent.values()].flat();
  }

  add(event: RecordedEvent): void {
    const { content } = event.fingerprint;
    const alike = this.#byContent.get(content);
    if (alike) alike.push(event);
    else this.#byContent.set(content, [event]);
  }

  has(event: RecordedEvent): boolean {
    return (this.#byContent.get(event.fingerprint.content)?.lastIndexOf(event) ?? -1) >= 0;
  }

  /** One from before a reset may have been purged, so it is the last choice. */
  find(fingerprints: readonly Fingerprint[]): RecordedEvent | undefined {
    for (const fingerprint of fingerprints) {
      const { content, ids } = fingerprint;
      const alike = this.#byContent.get(content) ?? [];
      const fits = (event: RecordedEvent): boolean => ids === '' || event.fingerprint.ids === ids;
      const isCurrent = (event: RecordedEvent): boolean => !event.period.isOver && fits(event);
      const isSame = (event: RecordedEvent): boolean =>
        isCurrent(event) && keepsHeaders(event.fingerprint, fingerprint);
      // An MQTT 3.1.1 consumer gets no headers at all.
      const isTelling = alike.length > 1 && Object.keys(fingerprint.headers).length > 0;
      const found = (isTelling ? alike.find(isSame) : undefined) ?? alike.find(isCurrent) ?? alike.find(fits);
      if (found) return found;
    }
    return undefined;
  }

  /** Takes one copy, and says whether there was one. */
  remove(event: RecordedEvent): boolean {
    const { content } = event.fingerprint;
    const alike = this.#byContent.get(content);
    const index = alike?.indexOf(event) ?? -1;
    if (alike === undefined || index < 0) return false;
    alike.splice(index, 1);
    if (alike.length === 0) this.#byContent.delete(content);
    return true;
  }

  clear(): void {
    this.#byContent.clear();
  }
}
