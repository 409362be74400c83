import { clock } from '@rehearsal/support';
import type { RecordedEvent } from '../../recording/recorded-event';
import type { Entry, PartitionBook } from '../log-book';
import { OffsetMap } from '../offset-map';
import type { Connection } from '../tap/follower';
import type { GroupInbox } from './group-inbox';
import type { Lot } from './lot';
import type { Member } from './member';

export interface GroupOfCursor {
  readonly inbox: GroupInbox;
}

/** What a fault has appended for one group. */
export interface Copy {
  readonly group: GroupOfCursor;
  readonly releasedAt: number | undefined;
}

/** What a group gets of a record: all of it as it is, nothing, or another payload. */
export type Given = 'whole' | 'hidden' | Buffer;

/** Where one group stands in one partition. It keeps in flight the events that the group has yet to get. */
export class Cursor {
  owner: Member | undefined;
  /** The connection on which its owner fetches it. */
  reader: Connection | undefined;
  /** Whether its owner has fetched it since it was assigned, and so has fixed its position. */
  isPositioned = false;
  isFetching = false;
  isPaused = false;
  readsCommitted = false;
  /** Whether its last fetch could not go past a transaction that is still open. */
  isBlocked = false;
  fetchedAt = clock.now();
  highWatermark = 0;
  /** What faults have made of records. */
  readonly struck = new Map<number, Given>();
  /** In the order of their offsets. */
  #lots: Lot[] = [];
  /** Until the next fetch, a commit that was already on its way may yet cover these. */
  #failed: Lot[] = [];
  readonly #awaited = new OffsetMap<RecordedEvent>();
  /** The group has got, or will never get, all below it. */
  #position = 0;
  #isAttended = false;

  constructor(
    readonly group: GroupOfCursor,
    readonly book: PartitionBook,
  ) {}

  get name(): string {
    return `${this.book.topic}/${this.book.partition}`;
  }

  get awaitedCount(): number {
    return this.#awaited.size;
  }

  get isCaughtUp(): boolean {
    return this.#awaited.size === 0 && this.#position >= this.highWatermark;
  }

  get lastUncommitted(): number {
    return this.#lots.at(-1)?.last ?? -1;
  }

  isAt(offset: number | undefined): boolean {
    return offset === this.#position;
  }

  offer(offset: number, { recorded, onlyFor, transaction }: Entry): void {
    if (offset < this.#position || (onlyFor && (onlyFor as Copy).group !== this.group)) return;
    if (transaction && this.readsCommitted && transaction.state !== 'committed') return;
    if (!this.#isAttended) return this.group.inbox.expect(recorded);
    if (this.#awaited.get(offset)) return;
    this.#awaited.set(offset, recorded);
    recorded.depart();
  }

  attend(isAttended: boolean): void {
    if (isAttended === this.#isAttended) return;
    this.#isAttended = isAttended;
    if (isAttended) return this.#offerBetween(this.#position, Infinity);
    this.#awaited.forEachBetween(0, Infinity, (recorded) => this.group.inbox.expect(recorded));
    this.#release(0, Infinity);
  }

  /** The event at this offset is being delivered, and is in flight until its `arrive`. */
  take(offset: number, recorded: RecordedEvent): void {
    if (!this.#awaited.delete(offset)) recorded.depart();
  }

  moveTo(position: number): void {
    const earlier = this.#position;
    this.#position = position;
    if (position < earlier) this.#offerBetween(position, earlier);
    else if (position > earlier) this.#release(earlier, position);
  }

  /** Its owner asks for the records from this offset on. */
  askedAt(offset: number): void {
    this.moveTo(offset);
    this.#failed = [];
    const latest = this.#lots.at(-1);
    if (latest?.progress === 'fetched' && offset > latest.last) latest.progress = 'passed';
    // One that fetches ahead asks for what follows before it hands records out. So it has thrown these away.
    const isDiscarded = latest?.progress === 'fetched' && latest.member.pace !== 'in turn';
    if (latest === undefined || (isDiscarded && offset >= latest.first)) return;
    for (let lot = this.#lots.at(-1); lot && lot.last >= offset; lot = this.#lots.at(-1)) {
      lot.giveBackFrom(offset);
      if (lot.isEmpty) this.#lots.pop();
    }
  }

  add(lot: Lot): void {
    this.#lots.push(lot);
  }

  commit(offset: number): void {
    for (const lot of this.#failed) lot.acknowledgeBelow(offset);
    let count = 0;
    for (let lot = this.#lots[0]; lot && lot.first < offset; lot = this.#lots[count]) {
      lot.acknowledgeBelow(offset);
      if (lot.isEmpty) count++;
    }
    if (count > 0) this.#lots = this.#lots.slice(count);
  }

  assignTo(owner: Member | undefined): void {
    if (owner !== this.owner) {
      if (!this.isPositioned) this.owner?.losesUnread(this.book);
      // The next owner begins at the last commit.
      this.moveTo(Math.min(this.#position, this.#lots[0]?.first ?? Infinity));
      for (const lot of this.#lots) if (lot.progress === 'fetched') lot.progress = 'passed';
      [this.reader, this.isFetching] = [undefined, false];
    }
    this.owner = owner;
    this.isPositioned = this.isPaused = false;
    this.fetchedAt = clock.now();
  }

  /** Fails those of a member's uncommitted deliveries that `isLost` chooses. */
  fail(isLost: (lot: Lot) => boolean): void {
    const lost = this.#lots.filter(isLost);
    this.moveTo(Math.min(this.#position, lost[0]?.first ?? Infinity));
    this.#lots = this.#lots.filter((lot) => !isLost(lot));
    this.#failed = [...this.#failed, ...lost];
    for (const lot of lost) lot.conclude('failed');
  }

  forget(): void {
    this.#release(0, Infinity);
    [this.#lots, this.#failed] = [[], []];
    this.struck.clear();
  }

  /** A topic of the same name counts from 0 again. */
  restart(): void {
    this.forget();
    this.#position = this.highWatermark = 0;
  }

  #offerBetween(from: number, to: number): void {
    this.book.forEachBetween(from, to, (entry, offset) => this.offer(offset, entry));
  }

  #release(from: number, to: number): void {
    this.#awaited.forEachBetween(from, to, (_recorded, offset) => this.#awaited.delete(offset)?.arrive());
  }
}
