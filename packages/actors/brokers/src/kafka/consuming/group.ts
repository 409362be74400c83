import { clock, plural } from '@rehearsal/support';
import type { KafkaContext } from '../kafka-context';
import type { Connection } from '../tap/follower';
import type { Cursor } from './cursor';
import { Cursors } from './cursors';
import { GroupInbox } from './group-inbox';
import type { Member } from './member';
import { Work } from './work';

/** A partition that an idle consumer leaves out of its fetches for this long is taken to be paused. */
const PAUSE = 2000;

/** Partitions often come a moment after the join: their topic was being made, or others had to give them up. */
const SECOND_ROUND = 1000;

/** How often a group that is waited for is looked at again, since time alone may end the wait. */
const REVIEW = 20;

export type GroupMember = Member<Group>;

/** A consumer group, or one consumer that assigns itself its partitions. The trace does not settle while it has work. */
export class Group {
  readonly members = new Set<GroupMember>();
  readonly cursors: Cursors;
  readonly inbox: GroupInbox;
  readonly work: Work;
  /** Whether it has members that do not pass through us. A partition that none of ours has is then theirs. */
  hasStrangers = false;
  /** Those of its latest generation, as far as our members were told. */
  memberIds: readonly string[] = [];
  /** Whether it has been ready to get records since it last had no members. */
  hasBegun = false;
  #endWait: (() => void) | undefined;
  #cancelReview: (() => void) | undefined;

  constructor(
    public id: string | undefined,
    private readonly context: KafkaContext,
    publishedAt: ReadonlyMap<string | undefined, number>,
  ) {
    this.cursors = new Cursors(this, context.log);
    this.inbox = new GroupInbox(id ?? '');
    this.work = new Work(publishedAt);
  }

  subscribesTo(topic: string): boolean {
    for (const member of this.members) if (member.subscribesTo(topic)) return true;
    return false;
  }

  assign(member: Member, cursors: readonly Cursor[]): void {
    const kept = new Set(cursors);
    for (const cursor of this.cursors.of(member)) if (!kept.has(cursor)) cursor.assignTo(undefined);
    for (const cursor of cursors) cursor.assignTo(member);
    this.work.release((lot) => lot.member === member && !kept.has(this.work.cursorOf(lot)));
    member.activeAt = clock.now();
  }

  /** It has lost its partitions, and must join again. */
  oust(member: Member, isExpectedBack: boolean): void {
    this.assign(member, []);
    member.state = 'ousted';
    member.expectBack(isExpectedBack);
    this.review();
  }

  remove(member: GroupMember): void {
    this.members.delete(member);
    this.oust(member, false);
  }

  disconnected(member: Member, connection: Connection): void {
    const cursors = this.cursors.of(member);
    if (member.membership !== 'none' && !member.isLive)
      for (const cursor of cursors) cursor.fail((lot) => lot.member === member && lot.isUnfinished);
    if (member.membership === 'none' && !member.isExpectedBack)
      this.assign(
        member,
        cursors.filter(({ reader }) => reader !== connection),
      );
    this.review();
  }

  /** Why a member is not ready to get records, as a clause about the group. Undefined if it is. */
  whyUnready(member: Member): string | undefined {
    const who = member.party.service ?? 'a client';
    if (!member.isLive) return undefined;
    if (member.state === 'ousted') return `is waiting for ${who} to notice that it must join again`;
    if (member.state === 'joining') return `is rebalancing, and ${who} has yet to be given its partitions`;
    const cursors = this.cursors.of(member);
    const cursor = cursors.find((one) => !one.isPositioned && !one.isPaused);
    if (cursor) return `has no position in ${cursor.name} yet`;
    if (clock.now() - member.joinedAt > SECOND_ROUND || this.hasStrangers) return undefined;
    if (member.membership === 'consumer' && cursors.length === 0) return `has yet to give ${who} a partition`;
    const isGiven = (topic: string): boolean =>
      this.cursors.all.some(({ book, owner }) => owner && book.topic === topic);
    const missing = member.topics.find((topic) => !isGiven(topic));
    return missing && `has yet to learn of the topic "${missing}"`;
  }

  /** For after a change that can only begin a wait. */
  wake(): void {
    if (this.#endWait === undefined) this.review();
  }

  review(): void {
    const live = [...this.members].filter((member) => member.isLive);
    this.inbox.consumers = live.map(({ receiver }) => receiver);
    this.work.review();
    const now = clock.now();
    for (const cursor of this.cursors.all) {
      const { owner, book } = cursor;
      if (owner?.state === 'stable' && !cursor.isFetching)
        cursor.isPaused ||= now - Math.max(cursor.fetchedAt, owner.activeAt) > PAUSE;
      const isWanted = (): boolean => !this.hasStrangers && live.some((one) => one.subscribesTo(book.topic));
      cursor.attend(owner ? owner.isLive && !cursor.isPaused : isWanted());
    }
    this.hasBegun = live.length > 0 && (this.hasBegun || !live.some((member) => this.whyUnready(member)));
    if (this.#reason() === undefined) return this.#stopWaiting();
    if (this.#endWait === undefined) {
      const name = (): string =>
        this.id === undefined ? 'A consumer with no group' : `The group "${this.id}"`;
      const wait = new Promise<void>((resolve) => (this.#endWait = resolve));
      this.context.host.holdUp(wait, () => `${name()} ${this.#reason() ?? 'has only just caught up'}.`);
    }
    const reviewAgain = (): void => {
      this.#cancelReview = undefined;
      this.review();
    };
    this.#cancelReview ??= clock.after(REVIEW, reviewAgain, { keepAlive: false });
  }

  forget(): void {
    this.work.release(() => true);
    for (const cursor of this.cursors.all) cursor.forget();
    this.review();
  }

  #stopWaiting(): void {
    this.#cancelReview?.();
    this.#endWait?.();
    this.#endWait = this.#cancelReview = undefined;
  }

  #reason(): string | undefined {
    for (const member of this.members) {
      const reason = this.whyUnready(member);
      if (reason !== undefined) return reason;
    }
    const behind = this.cursors.all.find(({ awaitedCount }) => awaitedCount > 0);
    if (behind === undefined || this.work.isUnderWay) return this.work.describe();
    const records = `${plural(behind.awaitedCount, 'record')} of ${behind.name}`;
    if (behind.isBlocked) return `cannot get ${records} until an open transaction in that partition ends`;
    return behind.owner
      ? `has yet to fetch ${records}`
      : `has yet to get ${records}, which no member has been given. Clients learn of a rebalance at their next ` +
          'heartbeat, and of a new topic or partition when they refresh their metadata';
  }
}
