import { clock } from '@rehearsal/support';
import type { Party } from '../../broker-event';
import type { KafkaContext } from '../kafka-context';
import type { Entry, PartitionBook } from '../log-book';
import type { Cursor } from './cursor';
import { Group, type GroupMember } from './group';
import { Member, type Caller } from './member';

/** How long a member's assignment is kept from it while another that looks the same finds its connections. */
const LONGEST_TURN = 3000;

/** A client that has asked about a group and does not join it within this time is no member. */
const JOINING = 1000;

/** A client has asked about a group that it has not joined. */
interface Inquiry {
  readonly party: Party;
  readonly clientId: string | null;
  readonly groupId: string;
  readonly time: number;
}

/** Every group and consumer that the taps have seen. */
export class Roster {
  readonly groups = new Set<Group>();
  #inquiries: Inquiry[] = [];
  readonly #byId = new Map<string, Group>();
  /** The partitions that have had records. */
  readonly #books = new Set<PartitionBook>();
  readonly #publishedAt = new Map<string | undefined, number>();

  constructor(private readonly context: KafkaContext) {}

  get members(): GroupMember[] {
    return [...this.groups].flatMap((group) => [...group.members]);
  }

  get aboutToJoin(): Inquiry[] {
    return this.#inquiries.filter(
      ({ party, groupId, time }) =>
        clock.now() - time < JOINING &&
        !this.members.some((one) => one.party === party && one.group.id === groupId),
    );
  }

  find(groupId: string): Group | undefined {
    return this.#byId.get(groupId);
  }

  member(groupId: string, memberId: string): GroupMember | undefined {
    return [...(this.find(groupId)?.members ?? [])].find(({ id }) => id === memberId);
  }

  /** The member that is joining: one that we know, under this id or an earlier one, or else a new one. */
  admit(
    caller: Caller,
    membership: 'classic' | 'consumer',
    { groupId, memberId, instanceId }: { groupId: string; memberId: string; instanceId: string | null },
  ): GroupMember {
    const group = this.find(groupId) ?? this.#newGroup(groupId);
    this.#byId.set(groupId, group);
    const all = [...group.members];
    const alike = all.filter((one) => one.mayBe(caller));
    const member =
      alike.find(({ id }) => id !== '' && id === memberId) ??
      alike.find(({ connections }) => connections.has(caller.connection)) ??
      alike.find(({ state }) => state === 'ousted') ??
      alike.find(({ id, isExpectedBack }) => id === '' && isExpectedBack) ??
      new Member(group, membership, caller);
    for (const other of all)
      if (other !== member && instanceId !== null && other.instanceId === instanceId) group.remove(other);
    group.members.add(member);
    Object.assign(member, { membership, instanceId, id: memberId, state: 'joining' });
    member.expectBack(false);
    member.uses(caller.connection);
    this.#inquiries = this.#inquiries.filter((one) => one.groupId !== groupId || one.party !== member.party);
    return member;
  }

  /** A consumer that fetches without having joined a group. It may commit in the one that it last asked about. */
  admitLoner(caller: Caller, isFree: (member: GroupMember) => boolean): GroupMember {
    const { connection, head } = caller;
    const inquiry = this.#inquiries.findLast(
      ({ party, clientId }) => party === connection.party && clientId === head.clientId,
    );
    const known = this.members.find(
      (one) =>
        one.membership === 'none' && one.mayBe(caller) && one.group.id === inquiry?.groupId && isFree(one),
    );
    const member = known ?? new Member(this.#newGroup(inquiry?.groupId), 'none', caller);
    member.group.members.add(member);
    member.state = 'stable';
    return member;
  }

  inquired({ connection: { party }, head: { clientId } }: Caller, groupId: string): void {
    const isSame = (one: Pick<Inquiry, 'party' | 'clientId'>): boolean =>
      one.party === party && one.clientId === clientId;
    const known = [...(this.find(groupId)?.members ?? [])].filter(isSame);
    // It is still looking for its coordinator.
    for (const member of known) if (member.isExpectedBack) member.expectBack();
    if (known.length > 0) return;
    const others = this.#inquiries.filter((one) => one.groupId !== groupId || !isSame(one));
    this.#inquiries = [...others, { party, clientId, groupId, time: clock.now() }];
  }

  /** A member's subscription has changed, and may cover what was produced before. */
  subscribed(member: GroupMember): void {
    for (const book of this.#books) if (member.subscribesTo(book.topic)) member.group.cursors.in(book);
    member.group.review();
  }

  /**
   * A fetch names no group, so two members of one service with one client id can be told apart only by when they begin
   * to fetch. The second is therefore given its partitions when the first has its connections for them.
   */
  async assignInTurn(member: GroupMember, cursors: readonly Cursor[]): Promise<void> {
    const isInTheWay = (other: GroupMember): boolean =>
      other.group !== member.group &&
      other.party === member.party &&
      other.clientId === member.clientId &&
      other.isLive &&
      cursors.some(({ book }) => {
        if (other.state === 'ousted') return other.subscribesTo(book.topic);
        const cursor = other.group.cursors.find(book);
        return cursor?.owner === other && !cursor.isPositioned && !cursor.isPaused;
      });
    const deadline = clock.now() + LONGEST_TURN;
    while (member.isLive && this.members.some(isInTheWay) && clock.now() < deadline) await clock.sleep(2);
    if (member.state === 'ousted') return;
    if (member.state === 'joining') member.joinedAt = clock.now();
    member.state = 'stable';
    member.group.assign(member, cursors);
    member.group.review();
  }

  entered(book: PartitionBook, offset: number, entry: Entry): void {
    this.#books.add(book);
    this.#publishedAt.set(entry.recorded.message.fromService, entry.recorded.message.time);
    for (const group of this.groups) {
      const known = group.cursors.find(book);
      if (!known && !group.subscribesTo(book.topic)) continue;
      (known ?? group.cursors.in(book)).offer(offset, entry);
      if (!known) group.review();
      else if (known.awaitedCount > 0) group.wake();
    }
  }

  /** Its topic was deleted. */
  cleared(book: PartitionBook): void {
    for (const { cursors } of this.groups) cursors.find(book)?.restart();
  }

  forget(): void {
    for (const group of this.groups) {
      group.forget();
      if ([...group.members].some((one) => one.membership !== 'none' || one.isLive)) continue;
      this.groups.delete(group);
      if (group.id !== undefined && this.find(group.id) === group) this.#byId.delete(group.id);
    }
  }

  #newGroup(id: string | undefined): Group {
    const group = new Group(id, this.context, this.#publishedAt);
    this.groups.add(group);
    return group;
  }
}
