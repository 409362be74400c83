import type { RecordedEvent } from '../../recording/recorded-event';
import type { TransactionFate } from '../kafka-event';
import type { PartitionBook, Placed } from '../log-book';
import type { Connection } from '../tap/follower';

export type Ending = 'committed' | 'aborted';

export interface TransactionOwner {
  readonly transactionalId: string | null;
  readonly producerId: number;
  readonly producerEpoch: number;
}

/** The records that one producer has sent since its last commit or abort. */
export class Transaction implements TransactionFate {
  state: 'open' | Ending = 'open';
  /** Emptied once its end has been told. */
  placed: Placed[] = [];
  readonly firstOffsets = new Map<PartitionBook, number>();
  /** Whether the broker has heard of it. Faults may have withheld all its records. */
  hasReachedBroker = false;
  #members: RecordedEvent[] = [];
  #waiting: (() => void)[] = [];
  readonly #connections = new Set<Connection>();

  constructor(
    readonly owner: TransactionOwner,
    private readonly onEnd: (transaction: Transaction) => void,
  ) {}

  /** Its records are in flight while any connection that has brought some is open. */
  attend(connection: Connection): void {
    if (this.#connections.size === 0) for (const recorded of this.#members) recorded.depart();
    this.#connections.add(connection);
  }

  leave(connection: Connection): void {
    if (!this.#connections.delete(connection) || this.#connections.size > 0) return;
    for (const recorded of this.#members) recorded.arrive();
  }

  add(placed: Placed): void {
    if (!this.firstOffsets.has(placed.book)) this.firstOffsets.set(placed.book, placed.offset);
    this.placed.push(placed);
    this.#hold(placed.entry.recorded);
  }

  afterEnd(recorded: RecordedEvent, goOn: () => void): void {
    this.#hold(recorded);
    this.#waiting.push(goOn);
  }

  end(ending: Ending): void {
    if (this.state !== 'open') return;
    this.state = ending;
    const members = this.#members;
    for (const recorded of members) {
      if (this.#connections.size === 0) recorded.depart();
      recorded.lastSeen = undefined;
      if (ending === 'aborted') recorded.abort();
    }
    this.onEnd(this);
    for (const goOn of this.#waiting) goOn();
    [this.placed, this.#members, this.#waiting] = [[], [], []];
    this.#connections.clear();
    for (const recorded of members) recorded.arrive();
  }

  /** It may stay open for good, and must not keep an earlier test's trace. */
  forget(): void {
    for (const goOn of this.#waiting) goOn();
    [this.placed, this.#members, this.#waiting] = [[], [], []];
  }

  #hold(recorded: RecordedEvent): void {
    this.#members.push(recorded);
    recorded.lastSeen = 'its transaction is still open';
    if (this.#connections.size > 0) recorded.depart();
  }
}
