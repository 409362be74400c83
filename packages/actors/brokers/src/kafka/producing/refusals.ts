import { hash } from 'node:crypto';
import { clock } from '@rehearsal/support';
import type { RecordedEvent } from '../../recording/recorded-event';
import type { KafkaEvent } from '../kafka-event';
import type { Bound } from '../log-book';

/** How long a refused record stays in flight for its retry. Clients wait 100 to 300 ms before their first. */
const RETRY_WAIT = 1000;

/** One record as its producer sent it, and what the faults made of it: none, one or several records. */
export interface Treated {
  readonly event: KafkaEvent;
  readonly entries: readonly Bound[];
}

interface Refused extends Treated {
  isAwaited: boolean;
}

/** Without its time and its partition, which kafkajs chooses afresh for each attempt. */
function contentOf({ topic, key, payload, recordHeaders }: KafkaEvent): string {
  const headers = recordHeaders.map(([name, value]) => [name, value?.toString('latin1')]);
  return hash('sha1', payload, 'base64') + JSON.stringify([topic, key?.toString('latin1'), headers]);
}

function giveUp(refused: Refused, reason: string): void {
  if (!refused.isAwaited) return;
  refused.isAwaited = false;
  for (const { recorded } of refused.entries) conclude(recorded, reason);
}

export function conclude(recorded: RecordedEvent, reason: string): void {
  recorded.fail(reason);
  recorded.arrive();
}

/**
 * Records that the broker has not taken, and that their producer may send again. A retry is known by what it says,
 * since its batch may have been split, joined or numbered anew.
 */
export class Refusals {
  /** By their transaction, or else their service. The oldest of those alike is at `next`. */
  readonly #bySender = new Map<unknown, Map<string, { all: Refused[]; next: number }>>();

  /** The records are in flight. Unless a retry `isExpected`, they fail at once, and one would take that back. */
  add(sender: unknown, records: readonly Treated[], reason: string, isExpected: boolean): void {
    const byContent = this.#bySender.get(sender) ?? new Map<string, { all: Refused[]; next: number }>();
    this.#bySender.set(sender, byContent);
    const batch = records.map((record) => ({ ...record, isAwaited: true }));
    for (const refused of batch) {
      const content = contentOf(refused.event);
      if (!byContent.get(content)?.all.push(refused)) byContent.set(content, { all: [refused], next: 0 });
    }
    const fail = (): void => batch.forEach((refused) => giveUp(refused, reason));
    if (isExpected) clock.after(RETRY_WAIT, fail, { keepAlive: false });
    else fail();
  }

  /** If this is a retry, gives what was made of its first attempt, in flight. */
  take(sender: unknown, event: KafkaEvent): Treated | undefined {
    const byContent = this.#bySender.get(sender);
    if (byContent === undefined) return undefined;
    const content = contentOf(event);
    const alike = byContent.get(content);
    const refused = alike?.all[alike.next++];
    if (!alike || !refused) return undefined;
    if (alike.next === alike.all.length) byContent.delete(content);
    if (byContent.size === 0) this.#bySender.delete(sender);
    if (!refused.isAwaited) for (const { recorded } of refused.entries) recorded.retry();
    refused.isAwaited = false;
    return refused;
  }

  forget(): void {
    this.#bySender.clear();
  }
}
