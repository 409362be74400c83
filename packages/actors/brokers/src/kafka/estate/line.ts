import { randomUUID } from 'node:crypto';
import type { Worker } from 'node:worker_threads';
import { clock, startWorker, TaskQueue } from '@rehearsal/support';
import type { AdapterSettings } from '../../adapter';
import { atMost } from '../own/at-most';
import type { Cluster } from '../own/cluster';
import { isPassing } from '../own/failures';
import { OwnTopic, type Note } from './own-topic';

const RENEW_EVERY = 400;
/** How many renewals of ours a ticket may miss, and how many of these we must have seen it miss ourselves. */
const SILENCE = { allowed: 10, watched: 3 };
const LOOK_EVERY = { waiting: 25, holding: 1000 };
const TIME_TO_LEAVE = 1000;
/** Enough to hold a renewal by each of a hundred runs. */
const RECENT_NOTES = 1000;

/** For the thread that renews a ticket. */
export interface Renewal extends Pick<AdapterSettings, 'tls' | 'timeout'> {
  readonly url: string;
  readonly ticket: string;
  readonly every: number;
}

/**
 * A run's place in the line for a cluster. Each run writes its ticket to one partition, again and again, and ends it with
 * a tombstone. Those that were written before ours are ahead. A thread renews it, so that a busy event loop or a
 * breakpoint does not look like a death. Silence is counted in our own renewals, so neither does a broker that stalls.
 */
export class Line {
  readonly turn: Promise<void>;
  readonly #ticket = randomUUID();
  readonly #topic: OwnTopic;
  readonly #ahead = new Map<string, { time: number; missed: number }>();
  readonly #ended = new Set<string>();
  readonly #looks = new TaskQueue();
  #onTurn = (): void => {};
  #offset = 0;
  #isInLine = false;
  #hasLeft = false;
  #renewer: Worker | undefined;
  #cancelLook = (): void => {};

  constructor(
    cluster: Cluster,
    private readonly onLoss: (cause: unknown) => void,
  ) {
    this.#topic = new OwnTopic(cluster, 'rehearsal.turns');
    this.turn = new Promise((resolve) => (this.#onTurn = resolve));
  }

  /** @param earlier Our place before the broker was lost. */
  async join(url: URL, { tls, timeout }: AdapterSettings, earlier: Line | undefined): Promise<void> {
    await this.#topic.ensure();
    if (earlier) await this.#end(earlier.#ticket);
    this.#offset = await this.#topic.startOfLast(RECENT_NOTES);
    if (this.#hasLeft) return;
    await this.#topic.append(this.#ticket, () => '');
    if (this.#hasLeft) return;
    const workerData: Renewal = { url: String(url), tls, timeout, ticket: this.#ticket, every: RENEW_EVERY };
    this.#renewer = startWorker('kafka-turn', { workerData, execArgv: [] }).on('error', this.onLoss);
    this.#renewer.unref();
    await this.look();
    this.#keepLooking();
  }

  /** Reads what is new, and throws if we have been given up for dead. */
  look(): Promise<void> {
    return this.#looks.run(async () => {
      const { notes, end } = await this.#topic.read(this.#offset);
      for (const note of notes) this.#take(note);
      this.#offset = end;
      if (this.#ended.has(this.#ticket))
        throw new Error('another run has taken the turn, since nothing was heard of this one for seconds');
      for (const [ticket, { missed }] of this.#ahead) if (missed >= SILENCE.allowed) await this.#end(ticket);
      if (this.#isInLine && this.#ahead.size === 0) this.#onTurn();
    });
  }

  /** If the broker does not take the tombstone, the ticket falls silent. */
  async leave(): Promise<void> {
    if (this.#hasLeft) return;
    this.#hasLeft = true;
    this.#cancelLook();
    if (!this.#renewer) return;
    await Promise.allSettled([atMost(TIME_TO_LEAVE, this.#end(this.#ticket)), this.#renewer.terminate()]);
  }

  #end(ticket: string): Promise<unknown> {
    return this.#topic.append(ticket, () => null);
  }

  #take({ key, value, time }: Note): void {
    if (value === null) {
      this.#ended.add(key);
      this.#ahead.delete(key);
    } else if (key === this.#ticket) {
      for (const other of this.#ahead.values()) {
        const before = Math.min((time - other.time) / RENEW_EVERY, SILENCE.allowed - SILENCE.watched);
        other.missed += this.#isInLine ? 1 : Math.max(before, 0);
      }
      this.#isInLine = true;
    } else if (this.#isInLine ? this.#ahead.has(key) : !this.#ended.has(key)) {
      this.#ahead.set(key, { time, missed: 0 });
    }
  }

  #keepLooking(): void {
    if (this.#hasLeft) return;
    const isWaiting = !this.#isInLine || this.#ahead.size > 0;
    this.#cancelLook = clock.after(isWaiting ? LOOK_EVERY.waiting : LOOK_EVERY.holding, () => {
      this.look().then(
        () => this.#keepLooking(),
        (error: unknown) => {
          if (isPassing(error) || this.#hasLeft) return this.#keepLooking();
          this.onLoss(error);
          void this.leave();
        },
      );
    });
  }
}
