import { setTimeout as sleep } from 'node:timers/promises';
import type { Driver } from './driver';
import type { Kind } from './settings';

/** How long one wait may last. Only a test that has gone wrong uses it up. */
export const PATIENCE = Number(process.env.KAFKA_PATIENCE ?? 30_000);

/** In keys and values, one character stands for one byte. */
export interface Outgoing {
  readonly key?: string | null;
  readonly value: string | null;
  readonly headers?: readonly (readonly [name: string, value: string | null])[];
  readonly partition?: number;
  readonly timestamp?: number;
}

export interface Place {
  readonly topic: string;
  readonly partition: number;
  readonly offset: number;
}

export type Incoming = Required<Outgoing> & Place;

export async function until(isDone: () => unknown, complaint: () => string): Promise<void> {
  for (const deadline = Date.now() + PATIENCE; !(await isDone()); await sleep(5)) {
    if (Date.now() > deadline) throw new Error(complaint());
  }
}

export abstract class Client implements AsyncDisposable {
  abstract readonly kind: Kind;
  readonly id: number;
  #isOpen = false;

  constructor(protected readonly driver: Driver) {
    this.id = driver.nextId();
  }

  async open(config: Record<string, string>): Promise<this> {
    await this.ask('open', { config });
    this.#isOpen = true;
    return this;
  }

  async close(): Promise<void> {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    await this.ask('close');
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  protected ask<T = void>(verb: string, fields?: object): Promise<T> {
    return this.driver.ask({ ...fields, ...{ client: this.id, kind: this.kind }, verb });
  }
}

export class Producer extends Client {
  readonly kind = 'producer';

  /** Sends one batch to each partition. The offset is -1 where the library does not learn it. */
  send = (topic: string, records: readonly Outgoing[]) =>
    this.ask<Omit<Place, 'topic'>[]>('send', { topic, records });
  begin = () => this.ask('begin');
  commit = () => this.ask('commit');
  abort = () => this.ask('abort');
  /** Adds to the transaction the commit of all that the consumer has got. */
  sendOffsets = (consumer: Consumer) =>
    this.ask('sendOffsets', { consumer: consumer.id, offsets: consumer.positions });
}

/** It polls all the time, as a service does. */
export class Consumer extends Client {
  readonly kind = 'consumer';
  readonly records: Incoming[] = [];
  /** The errors that polling has met. */
  readonly problems: string[] = [];
  /** What each rebalance gave it, as `topic-partition`. */
  readonly assignments: string[][] = [];
  #taken = 0;

  /** Resolves when it has joined its group. */
  async subscribe(topics: readonly string[]): Promise<this> {
    this.driver.listeners.set(
      this.id,
      (news: { record?: Incoming; problem?: string; assigned?: string[] }) => {
        if (news.record) this.records.push(news.record);
        if (news.problem) this.problems.push(news.problem);
        if (news.assigned) this.assignments.push(news.assigned.sort());
      },
    );
    await this.ask('subscribe', { topics });
    await this.until('partitions', () => this.assignments.at(-1)?.length);
    return this;
  }

  get values(): (string | null)[] {
    return this.records.map(({ value }) => value);
  }

  /** The offset after its last record of each partition. */
  get positions(): Place[] {
    const last = new Map(this.records.map((record) => [`${record.topic}-${record.partition}`, record]));
    return [...last.values()].map(({ topic, partition, offset }) => ({
      topic,
      partition,
      offset: offset + 1,
    }));
  }

  /** Waits for that many more records, and gives all that have come since the last call. */
  async take(count: number): Promise<Incoming[]> {
    await this.until(`${this.#taken + count} records`, () => this.records.length >= this.#taken + count);
    const fresh = this.records.slice(this.#taken);
    this.#taken = this.records.length;
    return fresh;
  }

  until(what: string, isDone: () => unknown): Promise<void> {
    return until(isDone, () => {
      const got = this.records.map(
        ({ partition, offset, value }) => `${partition}@${offset} ${value?.slice(0, 20)}`,
      );
      const { library, log } = this.driver;
      return `${library} waited for ${what}, and has [${got.join(', ')}]. ${[...new Set(this.problems)]}${log}`;
    });
  }

  commit = (offsets = this.positions) => this.ask('commit', { offsets });
  seek = (place: Place) => this.ask('seek', place);
}

export class Admin extends Client {
  readonly kind = 'admin';

  createTopic = (topic: string, partitions = 1, config = {}) =>
    this.ask('createTopic', { topic, partitions, config });
  deleteTopic = (topic: string) => this.ask('deleteTopic', { topic });
  growTopic = (topic: string, partitions: number) => this.ask('growTopic', { topic, partitions });
  /** The id of each partition's leader. */
  leaders = (topic: string) => this.ask<number[]>('leaders', { topic });
  setting = (topic: string, name: string) => this.ask<string | undefined>('setting', { topic, name });
  /** `time` is -1 for the end, and -2 for the start. */
  offsetAt = (topic: string, partition: number, time: number) =>
    this.ask<number>('offsetAt', { topic, partition, time });
  /** -1 if there is no commit. */
  committed = (group: string, topic: string, partition: number) =>
    this.ask<number>('committed', { group, topic, partition });
  setOffsets = (group: string, offsets: readonly Place[]) => this.ask('setOffsets', { group, offsets });
  describeGroup = (group: string) => this.ask<{ state: string; members: number }>('describeGroup', { group });
  deleteGroup = (group: string) => this.ask('deleteGroup', { group });
}
