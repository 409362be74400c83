import type { LogBook, PartitionBook } from '../log-book';
import type { Call, Connection } from '../tap/follower';
import type { RequestOf } from '../wire/api';
import type { Fetch } from '../wire/apis/records';
import type { Cursor } from './cursor';
import type { Roster } from './roster';
import type { GroupMember } from './group';

export type FetchCall = Call<RequestOf<typeof Fetch>>;

/** One connection's fetches. */
export class Reader {
  member: GroupMember | undefined;
  /** What it asks for, with what its session has kept from earlier requests. */
  readonly offsets = new Map<PartitionBook, number>();
  /** Whether its last response was emptied, to see if it still wants the records. */
  isAskedAgain = false;
  /** Whether its last response had records. */
  isFlowing = false;
  /** Whether it is that of a kafkajs consumer that has lost its place. */
  isOutcastInTurn = false;

  constructor(
    readonly connection: Connection,
    private readonly roster: Roster,
    private readonly log: LogBook,
  ) {}

  /** Takes a request in, and says whose it is. Undefined if it is from a member that has lost its place. */
  read(call: FetchCall): GroupMember | undefined {
    const { sessionEpoch, topics, forgottenTopics } = call.request;
    if (sessionEpoch <= 0) this.offsets.clear();
    for (const { name, partitions } of forgottenTopics)
      for (const partition of partitions) this.offsets.delete(this.log.of(name, partition));
    for (const { name, partitions } of topics)
      for (const { partition, fetchOffset } of partitions)
        this.offsets.set(this.log.of(name, partition), fetchOffset);
    const { member } = this;
    const isCurrent = member?.group.members.has(member) && member.state !== 'ousted' && member.mayBe(call);
    if (!isCurrent && this.offsets.size > 0) this.member = this.#identify(call);
    else if (member?.membership === 'none') {
      // It may since have joined the group in which it commits.
      const owner = this.#owner(call);
      if (owner && owner.group.id === member.group.id) {
        member.group.remove(member);
        this.member = owner;
      }
    } else if (member && this.#partitionsOf(member).length === 0) this.member = this.#owner(call) ?? member;
    this.member?.uses(this.connection);
    return this.member;
  }

  #partitionsOf(member: GroupMember): Cursor[] {
    return member.group.cursors.of(member).filter(({ book }) => this.offsets.has(book));
  }

  #joined(call: FetchCall): GroupMember[] {
    return this.roster.members.filter((one) => one.membership !== 'none' && one.mayBe(call));
  }

  /** A fetch names no group. It is that of a member who has one of its partitions, and no connection for it yet. */
  #owner(call: FetchCall): GroupMember | undefined {
    const rank = (cursor: Cursor): number =>
      Number(!cursor.isPositioned) * 2 + Number(cursor.isAt(this.offsets.get(cursor.book)));
    return this.#joined(call)
      .flatMap((member) => this.#partitionsOf(member).map((cursor) => ({ member, cursor })))
      .filter(({ cursor: { reader } }) => !reader?.isOpen || reader === this.connection)
      .sort((one, other) => rank(other.cursor) - rank(one.cursor))[0]?.member;
  }

  #identify(call: FetchCall): GroupMember | undefined {
    const owner = this.#owner(call);
    if (owner) return owner;
    const asked = [...this.offsets];
    const outcasts = this.#joined(call).filter(
      (one) => one.state !== 'stable' && asked.some(([{ topic }]) => one.subscribesTo(topic)),
    );
    for (const outcast of outcasts) {
      if (outcast.state === 'ousted') outcast.expectBack();
      outcast.group.review();
    }
    this.isOutcastInTurn = outcasts.some(({ pace }) => pace === 'in turn');
    if (outcasts.length > 0) return undefined;
    const former = this.#joined(call).find((one) => asked.every(([book]) => one.mayStartLate(book)));
    if (former) return former;
    return this.roster.admitLoner(call, ({ group }) =>
      asked.every(([book]) => !group.cursors.find(book)?.reader?.isOpen),
    );
  }
}
