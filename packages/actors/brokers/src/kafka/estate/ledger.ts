import { randomUUID } from 'node:crypto';
import { checkFormatVersion, clock } from '@rehearsal/support';
import type { Cluster } from '../own/cluster';
import type { Member, Position } from '../own/group-admin';
import { OwnTopic } from './own-topic';
import type { Ranges } from './ranges';

/** Changes are written at once, up to so many in a period, and otherwise at its end. */
const PACE = { writes: 10, period: 200 };
/** Of the ranges in all. It keeps the ledger well within the 1 MB that a record may have. */
const MOST_NUMBERS = 200_000;

export interface TopicNote {
  /** All zeros before Kafka 2.8. */
  readonly id: string;
  /** For each partition, what runs have appended. */
  readonly appended: Ranges[];
  /** Whether the latest run made it. */
  isMade?: boolean | undefined;
  /** Where each partition ended before the latest run wrote to the topic, if it did. */
  ends?: number[] | undefined;
}

export interface GroupNote {
  /** Undefined if the run made the group. */
  readonly before: readonly Position[] | undefined;
  /** The highest offset that the run has committed, by `partition topic`. */
  readonly committed: Record<string, number>;
  readonly memberIds: string[];
  /** The client ids of those that have yet to be told their member id. */
  readonly joining: string[];
}

export function isOwnMember(note: GroupNote, { memberId, clientId }: Member): boolean {
  return note.memberIds.includes(memberId) || note.joining.includes(clientId);
}

/** An offset beyond the run's commits is the work of somebody who has since begun to use the group. */
export function isOwnCommit(note: GroupNote, { topic, partition, offset }: Position): boolean {
  return offset <= (note.committed[`${partition} ${topic}`] ?? -1);
}

export interface Producer {
  readonly producerId: number;
  readonly producerEpoch: number;
}

interface Stored {
  readonly version: number;
  readonly run: string;
  readonly busyAt?: number | undefined;
  readonly topics: [string, TopicNote][];
  readonly groups: [string, GroupNote][];
  readonly transactions: [string, Producer][];
}

/** As distances, ranges compress to little. */
function withRanges(
  [name, note]: [string, TopicNote],
  convert: (ranges: Ranges) => Ranges,
): [string, TopicNote] {
  return [name, { ...note, appended: Array.from(note.appended, (ranges) => convert(ranges ?? [])) }];
}
const toDistances = (ranges: Ranges): Ranges => ranges.map((offset, at) => offset - (ranges[at - 1] ?? 0));
const fromDistances = (distances: Ranges, sum = 0): Ranges => distances.map((distance) => (sum += distance));

/** What the latest run has done at the cluster, and the records of all runs. The last record of its topic has it all. */
export class Ledger {
  topics = new Map<string, TopicNote>();
  groups = new Map<string, GroupNote>();
  /** Those that may be open, by their transactional id. */
  transactions = new Map<string, Producer>();
  /** Set if, at about this time, records may have been appended that are not noted. */
  busyAt: number | undefined;
  readonly #run = randomUUID();
  readonly #topic: OwnTopic;
  #isChanged = false;
  #changes = 0;
  #isOpen = false;
  #cancelPeriod = (): void => {};

  constructor(cluster: Cluster) {
    this.#topic = new OwnTopic(cluster, 'rehearsal.ledger');
  }

  /** Resolves to whether it is this run's own, as after a connection was lost. */
  async open(): Promise<boolean> {
    await this.#topic.ensure();
    const text = (await this.#topic.read(await this.#topic.startOfLast(1))).notes.at(-1)?.value;
    const stored = text ? (JSON.parse(text) as Stored) : undefined;
    this.#isOpen = true;
    if (stored?.run === this.#run) return true;
    if (stored) checkFormatVersion(stored.version, 1, { file: 'rehearsal.ledger' });
    this.topics = new Map(stored?.topics.map((entry) => withRanges(entry, fromDistances)));
    this.groups = new Map(stored?.groups);
    this.transactions = new Map(stored?.transactions);
    this.busyAt = stored?.busyAt;
    return false;
  }

  async save(): Promise<void> {
    if (!this.#isOpen) return;
    await this.#topic.append('ledger', () => {
      const topics = [...this.topics].map((entry) => withRanges(entry, toDistances));
      const rest = { groups: [...this.groups], transactions: [...this.transactions], busyAt: this.busyAt };
      return JSON.stringify({ version: 1, run: this.#run, topics, ...rest } satisfies Stored);
    });
  }

  /** Saves a change that nothing waits for. */
  saveSoon(): void {
    if (this.#isChanged || !this.#isOpen) return;
    this.#isChanged = true;
    if (this.#changes === 0) this.#beginPeriod();
    if (++this.#changes > PACE.writes) return;
    if (this.#changes === PACE.writes) this.busyAt = clock.now();
    void Promise.resolve().then(() => this.#saveChange());
  }

  noteTransaction(id: string, { producerId, producerEpoch }: Producer): void {
    const known = this.transactions.get(id);
    if (known?.producerId === producerId && known.producerEpoch === producerEpoch) return;
    this.transactions.set(id, { producerId, producerEpoch });
    this.saveSoon();
  }

  /** Keeps of the topics only their records, and of too many, the newest. */
  closeRun(): void {
    this.#cancelPeriod();
    [this.busyAt, this.#changes, this.#isChanged] = [undefined, 0, false];
    for (const [name, note] of this.topics) {
      note.isMade = note.ends = undefined;
      if (!note.appended.some((ranges) => ranges.length > 0)) this.topics.delete(name);
    }
    const all = [...this.topics.values()].flatMap(({ appended }) => appended);
    if (all.reduce((sum, { length }) => sum + length, 0) <= MOST_NUMBERS) return;
    for (const ranges of all) ranges.splice(0, (ranges.length >> 2) * 2);
  }

  /** It is no longer ours to write. */
  close(): void {
    this.#cancelPeriod();
    [this.#isOpen, this.#changes, this.#isChanged] = [false, 0, false];
  }

  #beginPeriod(): void {
    this.#cancelPeriod = clock.after(PACE.period, () => {
      const [wasBusy, isBusy] = [this.#changes >= PACE.writes, this.#isChanged];
      this.#changes = isBusy ? PACE.writes : 0;
      if (isBusy) this.#beginPeriod();
      if (!wasBusy) return;
      this.busyAt = isBusy ? clock.now() : undefined;
      this.#saveChange();
    });
  }

  /** A later write makes up for one that fails, and the last is waited for. */
  #saveChange(): void {
    this.#isChanged = false;
    this.save().catch(() => undefined);
  }
}
