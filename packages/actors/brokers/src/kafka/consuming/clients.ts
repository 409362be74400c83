import type { Party } from '../../broker-event';
import type { Cluster } from '../own/cluster';
import { dismiss } from '../own/group-admin';
import { follow, type Connection, type Follower } from '../tap/follower';
import { ApiVersions } from '../wire/apis/cluster';
import type { Roster } from './roster';
import type { GroupMember } from './group';

/** Each service's connections. When they are cut or its process is gone, its members are taken out of their groups. */
export class Clients {
  readonly follower: Follower = follow(ApiVersions, {
    plan: ({ request, connection }) => {
      if (request.softwareName === 'apache-kafka-java') this.#ofJava.add(connection);
    },
  });
  readonly #ofJava = new WeakSet<Connection>();
  readonly #open = new Map<Party, Set<Connection>>();
  readonly #leavings = new Set<Promise<unknown>>();

  constructor(
    private readonly roster: Roster,
    private readonly cluster: Cluster,
    private readonly holdUp: (work: Promise<unknown>) => void,
  ) {}

  isJava(connection: Connection): boolean {
    return this.#ofJava.has(connection);
  }

  connected(connection: Connection): void {
    const { party } = connection;
    const open = this.#open.get(party) ?? new Set();
    this.#open.set(party, open.add(connection));
    connection.onClose(() => {
      open.delete(connection);
      if (open.size === 0 && connection.hasServiceEnded) this.#dismiss(this.#membersOf(party));
    });
  }

  /** Its connections are about to be broken. It would carry on within its session, and nothing would come again. */
  cut(party: Party, mayReconnect: boolean): void {
    for (const member of this.#membersOf(party)) {
      const { group } = member;
      const isExpected = mayReconnect && member.isLive;
      if (member.membership === 'none') {
        // It keeps its own position.
        member.expectBack(isExpected);
        continue;
      }
      for (const cursor of group.cursors.all) cursor.fail((lot) => lot.member === member);
      if (member.state !== 'ousted') this.#leave(member);
      group.oust(member, isExpected);
    }
  }

  /** For those that are no longer connected, so that the groups can be deleted and the next run need not wait. */
  async leaveAll(): Promise<void> {
    for (const member of this.roster.members.filter(({ connections }) => connections.size === 0)) {
      if (member.state !== 'ousted' || member.instanceId !== null) this.#leave(member);
      member.group.remove(member);
    }
    await Promise.all(this.#leavings);
  }

  /** The nodes of a service are one party, so it is not seen to have gone when some end without leaving their groups. */
  regroup(service: string): boolean {
    const members = this.roster.members.filter(({ party }) => party.service === service);
    this.#dismiss(members.filter(({ isLive }) => !isLive));
    return members.some((member) => {
      const { cursors, hasStrangers } = member.group;
      const isVacant = cursors.all.some(({ owner, book }) => !owner && member.subscribesTo(book.topic));
      return member.isLive && isVacant && !hasStrangers;
    });
  }

  /** A static member's place is kept for the process that follows it. */
  #dismiss(members: readonly GroupMember[]): void {
    for (const member of members) {
      if (member.state === 'ousted' || member.membership === 'none' || member.instanceId !== null) continue;
      for (const cursor of member.group.cursors.of(member))
        cursor.fail((lot) => lot.member === member && lot.isUnfinished);
      this.#leave(member);
      member.group.remove(member);
    }
  }

  #membersOf(party: Party): GroupMember[] {
    return this.roster.members.filter((member) => member.party === party);
  }

  /** If the broker will not hear of it, the member's session runs out, as it would without us. */
  #leave({ group: { id: groupId }, membership, id: memberId, instanceId }: GroupMember): void {
    if (groupId === undefined || membership === 'none' || memberId === '') return;
    const asking = dismiss(
      this.cluster,
      groupId,
      { isClassic: membership === 'classic' },
      { memberId, instanceId },
    );
    const leaving: Promise<unknown> = asking
      .catch(() => undefined)
      .finally(() => this.#leavings.delete(leaving));
    this.#leavings.add(leaving);
    this.holdUp(leaving);
  }
}
