import { clock } from '@rehearsal/support';
import type { Connection } from '../tap/follower';
import { CommitHabit, PATIENCE } from './commit-habit';
import type { Cursor } from './cursor';
import type { Lot } from './lot';

/**
 * The records that a group has got and may still be working on. Their deliveries are pending until a commit, or until
 * its fetches show that it has handled them and a commit is no longer worth waiting for.
 */
export class Work {
  readonly #open = new Map<Lot, Cursor>();
  readonly #habit = new CommitHabit();
  #commitsUnderWay = 0;
  #movedAt = 0;

  constructor(private readonly publishedAt: ReadonlyMap<string | undefined, number>) {}

  get isUnderWay(): boolean {
    return this.#open.size > 0;
  }

  cursorOf(lot: Lot): Cursor {
    return this.#open.get(lot) as Cursor;
  }

  add(lot: Lot, cursor: Cursor): void {
    cursor.add(lot);
    this.#open.set(lot, cursor);
    this.#habit.delivered();
    this.#movedAt = lot.time;
  }

  /** A fetch has come. Says whether the one after it will show that work is done, and so should come soon. */
  fetching(connection: Connection, offsets: ReadonlyMap<Cursor, number>): boolean {
    let isNextTelling = false;
    for (const [lot, cursor] of this.#open) {
      if (lot.connection !== connection) continue;
      const { pace } = lot.member;
      if (pace === 'in turn' || lot.progress !== 'fetched') lot.progress = 'handled';
      else if ((offsets.get(cursor) ?? -1) > lot.last) lot.progress = 'passed';
      isNextTelling ||= pace === 'one ahead' && lot.progress === 'passed';
    }
    return isNextTelling;
  }

  /** Call the result once, when the commit has been answered or lost. */
  beginCommit(): () => void {
    this.#commitsUnderWay++;
    return () => {
      this.#commitsUnderWay--;
      this.#movedAt = clock.now();
    };
  }

  committed(isTransactional: boolean, leavesSome: boolean): void {
    this.#habit.committed(isTransactional, leavesSome);
  }

  /** Nobody waits for these any longer. */
  release(isChosen: (lot: Lot) => boolean): void {
    for (const lot of this.#open.keys()) {
      if (lot.isOpen && !lot.isEmpty && !isChosen(lot)) continue;
      this.#open.delete(lot);
      if (lot.isOpen) lot.conclude('delivered');
    }
  }

  review(): void {
    const now = clock.now();
    const stillFor = this.#commitsUnderWay > 0 ? -1 : now - this.#movedAt;
    let answerTime: number | undefined;
    this.release(({ member, connection, progress, isPartlyCommitted, time }) => {
      if (member.pace !== 'apart') member.activeAt = now;
      if (!member.isLive) return true;
      if (member.pace !== 'apart' && progress !== 'handled' && connection.isOpen)
        // One that stops in the middle, having committed up to there, has paused.
        return isPartlyCommitted && stillFor > Math.max(PATIENCE.longest, 2 * (this.#movedAt - time));
      const answeredAt = this.publishedAt.get(member.party.service) ?? 0;
      if (stillFor < this.#habit.patience(member.pace, answeredAt > time)) return false;
      answerTime = Math.max(0, answeredAt - this.#movedAt);
      return true;
    });
    if (answerTime !== undefined) this.#habit.missed(answerTime);
  }

  /** As a clause about the group. */
  describe(): string | undefined {
    for (const [{ member, first, progress }, { name }] of this.#open) {
      const who = member.party.service ?? 'a client';
      const since = member.pace === 'apart' || progress === 'handled' ? '' : ', nor asked for more';
      return `is at work: ${who} has got ${name} from offset ${first}, and has not committed${since}`;
    }
    return undefined;
  }
}
