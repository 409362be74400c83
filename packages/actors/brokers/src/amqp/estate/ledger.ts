import { hash, randomUUID } from 'node:crypto';
import { clock } from '@rehearsal/support';
import type { Channel } from 'amqplib';
import { fingerprintsOf, type Fingerprint } from '../../recording/fingerprint';
import type { AmqpEvent } from '../amqp-event';
import type { OwnConnection } from '../own-connection';

const LEDGER = 'rehearsal.ledger';
const WEEK = 7 * 24 * 3_600_000;
const LEDGER_OPTIONS = { durable: true, arguments: { 'x-queue-type': 'classic', 'x-expires': WEEK } };

/** How many events are remembered. An older one that turns up is refused like a stranger's. */
const MOST_EVENTS = 50_000;

/** Events are written down in batches, so that each costs little. */
const BATCH_TIME = 50;

/** After so many messages the ledger is written anew as one, so that the next run reads it quickly. */
const MOST_MESSAGES = 500;

const LISTS = ['queues', 'exchanges', 'events', 'swept'] as const;

/** What one run has made, or a part of that. */
export interface Entry {
  readonly run: string;
  queues: string[];
  exchanges: string[];
  /** The marks of its events. */
  events: string[];
  /** The queues from which those have been removed since. */
  swept: string[];
  /** Set while it may have published events that are not listed yet: since when. */
  busyAt?: number | undefined;
  /** Whether it has used what was there before it, so that its events may be in queues that it has not seen. */
  hasMetForeign: boolean;
}

function blank(run: string): Entry {
  return { run, queues: [], exchanges: [], events: [], swept: [], hasMetForeign: false };
}

function markOf({ content, ids }: Fingerprint): string {
  return hash('sha1', content + ids, 'base64').slice(0, 16);
}

/** What runs have made, kept at the broker so that the next one can clear up after a run that was killed. */
export class Ledger {
  readonly own = blank(randomUUID());
  #unwritten: string[] = [];
  #earlier = new Map<Entry, ReadonlySet<string>>();
  readonly #counts = new Map<string, number>();
  #eventCount = 0;
  #isWriteDue = false;
  #messageCount = 0;
  #channel: Channel | undefined;

  /** @param clearUp Removes the queues and exchanges that another run has left. */
  async open(connection: OwnConnection, clearUp: (entry: Entry) => Promise<void>): Promise<void> {
    const channel = await connection.channel();
    const { messageCount } = await channel.assertQueue(LEDGER, LEDGER_OPTIONS);
    const runs = new Map<string, Entry>();
    for (let part; messageCount > 0 && (part = await channel.get(LEDGER));) {
      for (const entry of JSON.parse(part.content.toString()) as Entry[]) {
        const whole = runs.get(entry.run) ?? blank(entry.run);
        for (const list of LISTS) for (const name of entry[list]) whole[list].push(name);
        runs.set(
          entry.run,
          Object.assign(whole, { busyAt: entry.busyAt, hasMetForeign: entry.hasMetForeign }),
        );
      }
    }
    runs.delete(this.own.run);
    this.#earlier = new Map([...runs.values()].map((entry) => [entry, new Set(entry.events)]));
    for (const entry of runs.values()) {
      await clearUp(entry);
      Object.assign(entry, { queues: [], exchanges: [] });
      if (!entry.hasMetForeign) this.#earlier.delete(entry);
    }
    this.#channel = channel;
    if (messageCount === 0) return;
    this.#write(this.#kept(true));
    channel.ackAll();
  }

  /** Call it before the service makes the thing. */
  note(list: 'queues' | 'exchanges', name: string): void {
    this.own[list].push(name);
    this.#add({ [list]: [name] });
  }

  /** @param isAwaited An event that a consumer is about to take is seldom left behind, so it can wait for a batch. */
  noteEvent(fingerprint: Fingerprint, isAwaited: boolean): void {
    const { own } = this;
    const mark = markOf(fingerprint);
    own.events.push(mark);
    this.#counts.set(mark, (this.#counts.get(mark) ?? 0) + 1);
    this.#eventCount++;
    this.#unwritten.push(mark);
    if (isAwaited && own.busyAt === undefined) this.#keepBusy();
    if (isAwaited || this.#isWriteDue) return;
    this.#isWriteDue = true;
    queueMicrotask(() => this.#writeEvents());
  }

  /** How many of the messages in a queue can be of runs. */
  mostEventsIn(queue: string): number {
    const earlier = [...this.#earlier.keys()].filter(({ swept }) => !swept.includes(queue));
    return earlier.reduce((sum, { events }) => sum + events.length, this.#eventCount);
  }

  /** Says of each event that it is shown whether it is the run's. It does so only as often as the run has published it. */
  tally(): (event: AmqpEvent) => boolean {
    const claimed = new Map<string, number>();
    return (event) => {
      const marks = fingerprintsOf(event).map(markOf);
      // A dead letter may come to a queue any number of times.
      if (event.deaths) return marks.some((one) => this.#counts.has(one));
      const mark = marks.find((one) => (claimed.get(one) ?? 0) < (this.#counts.get(one) ?? 0));
      if (mark !== undefined) claimed.set(mark, (claimed.get(mark) ?? 0) + 1);
      return mark !== undefined;
    };
  }

  isOfEarlierRun(event: AmqpEvent, queue = ''): boolean {
    const own = fingerprintsOf(event).map(markOf);
    return [...this.#earlier].some(
      ([{ swept }, marks]) => !swept.includes(queue) && own.some((mark) => marks.has(mark)),
    );
  }

  /** Leaves what a later run must still know, once the run's queues and exchanges are gone. */
  async close(swept: readonly string[]): Promise<void> {
    const channel = this.#channel;
    Object.assign(this.own, { queues: [], exchanges: [] });
    for (const entry of [...this.#earlier.keys(), this.own])
      entry.swept = [...new Set([...entry.swept, ...swept])];
    const kept = this.#kept(this.own.hasMetForeign);
    if (kept.length > 0) this.#replace(kept);
    this.#channel = undefined;
    await (kept.length > 0 ? channel?.checkQueue(LEDGER) : channel?.deleteQueue(LEDGER));
  }

  #keepBusy(): void {
    const isBusy = this.#unwritten.length > 0;
    this.own.busyAt = isBusy ? Math.round(clock.now()) : undefined;
    this.#writeEvents();
    if (isBusy) clock.after(BATCH_TIME, () => this.#keepBusy(), { keepAlive: false });
  }

  #writeEvents(): void {
    const { own } = this;
    const events = this.#unwritten.splice(0);
    this.#isWriteDue = false;
    for (const mark of own.events.length > 2 * MOST_EVENTS ? own.events.splice(0, MOST_EVENTS) : []) {
      const count = (this.#counts.get(mark) ?? 0) - 1;
      if (count > 0) this.#counts.set(mark, count);
      else this.#counts.delete(mark);
    }
    // Each rewrite is paid for by the messages since the last.
    if (this.#messageCount >= Math.max(MOST_MESSAGES, own.events.length / 20))
      this.#replace(this.#kept(true));
    else this.#add({ events });
  }

  /** The entries that have something to say, with the latest events. */
  #kept(withOwn: boolean): Entry[] {
    let room = MOST_EVENTS;
    const all = [...this.#earlier.keys(), ...(withOwn ? [this.own] : [])].reverse().map((entry) => {
      const events = room > 0 ? entry.events.slice(-room) : [];
      room -= events.length;
      return { ...entry, events };
    });
    return all
      .filter(({ queues, exchanges, events }) => queues.length + exchanges.length + events.length > 0)
      .reverse();
  }

  #add(news: Partial<Entry>): void {
    const { run, busyAt, hasMetForeign } = this.own;
    this.#write([{ ...blank(run), busyAt, hasMetForeign, ...news }]);
  }

  #replace(entries: readonly Entry[]): void {
    this.#messageCount = 0;
    this.#write(entries, true);
  }

  #write(entries: readonly Entry[], isWhole = false): void {
    this.#messageCount++;
    try {
      if (isWhole) this.#channel?.purgeQueue(LEDGER).catch(() => undefined);
      this.#channel?.sendToQueue(LEDGER, Buffer.from(JSON.stringify(entries)), { persistent: true });
    } catch {
      // The loss of the connection is reported by itself.
    }
  }
}
