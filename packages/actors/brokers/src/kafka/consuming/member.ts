import { clock } from '@rehearsal/support';
import type { Party } from '../../broker-event';
import type { PartitionBook } from '../log-book';
import type { Call, Connection } from '../tap/follower';

/** How long a client that has lost its connections against its will is expected back. */
const RECONNECTION = 2000;

/** librdkafka looks a position up again every 500 ms, even once the partition is revoked, and then begins to fetch it. */
const LATE_START = 2000;

/**
 * What a client's fetches say of its work.
 * `in turn` (kafkajs): it fetches again when it has handled all that it got.
 * `one ahead` (Java): it fetches again as it hands the records out, and once more when it is polled for the next.
 * `apart` (librdkafka, and any that we do not know): it fetches whatever its application does.
 */
export type Pace = 'in turn' | 'one ahead' | 'apart';

export type Caller = Pick<Call<unknown>, 'connection' | 'head'>;

interface GroupOfMember {
  readonly id: string | undefined;
  disconnected(member: Member, connection: Connection): void;
}

/** One consumer. It stays the same while its id in the group changes. */
export class Member<Group extends GroupOfMember = GroupOfMember> {
  id = '';
  instanceId: string | null = null;
  pace: Pace = 'apart';
  /** `ousted`: the broker no longer has it in the group, and it has yet to act on that. */
  state: 'joining' | 'stable' | 'ousted' = 'joining';
  topics: readonly string[] = [];
  pattern: RegExp | undefined;
  /** When it last showed that it is about to fetch. */
  activeAt = clock.now();
  /** When it last finished joining. */
  joinedAt = 0;
  readonly party: Party;
  readonly clientId: string | null;
  /** Its party, with its group. */
  readonly receiver: { -readonly [Name in keyof Party]: Party[Name] };
  readonly connections = new Set<Connection>();
  #expectedUntil = 0;
  /** When it lost each partition that it had yet to fetch. */
  readonly #lostUnread = new Map<PartitionBook, number>();

  /** @param membership `none` if it assigns itself its partitions. */
  constructor(
    readonly group: Group,
    public membership: 'classic' | 'consumer' | 'none',
    { connection, head }: Caller,
  ) {
    this.party = connection.party;
    this.clientId = head.clientId;
    this.receiver = { ...this.party, group: group.id };
  }

  get isExpectedBack(): boolean {
    return clock.now() < this.#expectedUntil;
  }

  get isLive(): boolean {
    return (this.state !== 'ousted' && this.connections.size > 0) || this.isExpectedBack;
  }

  /** Whether nothing in a request tells it from this one. */
  mayBe({ connection, head }: Caller): boolean {
    return connection.party === this.party && head.clientId === this.clientId;
  }

  subscribesTo(topic: string): boolean {
    return this.topics.includes(topic) || (this.pattern?.test(topic) ?? false);
  }

  losesUnread(book: PartitionBook): void {
    this.#lostUnread.set(book, clock.now());
  }

  /** Whether a first fetch of this partition may be its own, though its application will get nothing of it. */
  mayStartLate(book: PartitionBook): boolean {
    return clock.now() - (this.#lostUnread.get(book) ?? -Infinity) < LATE_START;
  }

  expectBack(isExpected = true): void {
    this.#expectedUntil = isExpected ? clock.now() + RECONNECTION : 0;
  }

  uses(connection: Connection): void {
    if (this.connections.has(connection)) return;
    this.connections.add(connection);
    connection.onClose(() => {
      this.connections.delete(connection);
      if (!connection.hasServiceEnded) this.expectBack();
      this.group.disconnected(this, connection);
    });
  }
}
