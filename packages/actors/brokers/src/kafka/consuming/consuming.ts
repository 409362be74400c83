import { clock } from '@rehearsal/support';
import type { IdleGroup } from '../../adapter';
import type { Inbox } from '../../recording/inbox';
import type { KafkaContext } from '../kafka-context';
import type { KafkaEvent } from '../kafka-event';
import { follow, type Follower } from '../tap/follower';
import { FindCoordinator } from '../wire/apis/cluster';
import { OffsetFetch } from '../wire/apis/offsets';
import { ListOffsets } from '../wire/apis/records';
import { classicGroups } from './classic-groups';
import { Clients } from './clients';
import { commits } from './commits';
import { Fetches } from './fetches';
import type { Group } from './group';
import { heartbeatGroups } from './heartbeat-groups';
import type { Caller } from './member';
import type { PortionParts } from './portion';
import { Roster } from './roster';

/** A publish waits for a new group for this part of its timeout, and then goes ahead. */
const PART_OF_TIMEOUT = 0.8;

/** A record's way out of Kafka. */
export class Consuming {
  readonly followers: Follower[];
  readonly clients: Clients;
  readonly #roster: Roster;

  constructor(
    private readonly context: KafkaContext,
    producing: PortionParts['producing'],
    estate: PortionParts['estate'],
  ) {
    const { cluster, host, log } = context;
    const roster = (this.#roster = new Roster(context));
    this.clients = new Clients(roster, cluster, (work) => host.holdUp(work));
    this.followers = [
      this.clients.follower,
      ...classicGroups(roster),
      ...heartbeatGroups(roster, cluster),
      ...commits(roster),
      ...this.#preparations(),
      new Fetches({ ...context, producing, estate }, roster, this.clients).follower,
    ];
    log.listen({
      entered: (book, offset, entry) => roster.entered(book, offset, entry),
      cleared: (book) => roster.cleared(book),
      ended: (placed) => placed.forEach(({ book, offset, entry }) => roster.entered(book, offset, entry)),
    });
  }

  /** A new group that starts at the latest offset would miss what is published before it has its positions. */
  vet(topic: string): Promise<unknown> | undefined {
    const isStarting = (group: Group): boolean =>
      !group.hasBegun && [...group.members].some((one) => one.subscribesTo(topic) && group.whyUnready(one));
    const isAnyStarting = (): boolean =>
      [...this.#roster.groups].some(isStarting) || this.#roster.aboutToJoin.length > 0;
    if (!isAnyStarting()) return undefined;
    const deadline = clock.now() + this.context.settings.timeout * PART_OF_TIMEOUT;
    return (async () => {
      while (isAnyStarting() && clock.now() < deadline) await clock.sleep(2);
    })();
  }

  joining(service: string): string | undefined {
    const members = this.#roster.members.filter(({ party }) => party.service === service);
    for (const member of members) {
      const reason = member.group.whyUnready(member);
      if (reason !== undefined) return `its group "${member.group.id}" ${reason}`;
    }
    const inquiry = this.#roster.aboutToJoin.find(({ party }) => party.service === service);
    return inquiry && `it has yet to join its group "${inquiry.groupId}"`;
  }

  idleMembers(service: string): IdleGroup[] {
    return [...this.#roster.groups].flatMap(({ id, members, cursors }) => {
      const live = [...members].filter((one) => one.isLive && one.membership !== 'none');
      const idle = live.find((one) => one.state === 'stable' && cursors.of(one).length === 0);
      if (id === undefined || !idle || !live.some(({ party }) => party.service === service)) return [];
      const partitions = cursors.all.filter(({ owner }) => owner).length;
      return [{ group: id, topics: [...idle.topics], partitions, members: live.length }];
    });
  }

  route({ topic }: KafkaEvent): Inbox[] {
    const reads = (group: Group): boolean =>
      group.subscribesTo(topic) || group.cursors.all.some(({ book, owner }) => owner && book.topic === topic);
    return [...this.#roster.groups].filter(reads).map(({ inbox }) => inbox);
  }

  inboxes(): Inbox[] {
    return [...this.#roster.groups].map(({ inbox }) => inbox);
  }

  subscriptions(): string[] {
    const assigned = [...this.#roster.groups].flatMap(({ cursors }) =>
      cursors.all.map(({ book }) => book.topic),
    );
    return [...new Set([...assigned, ...this.#roster.members.flatMap(({ topics }) => topics)])];
  }

  endPeriod(): void {
    this.#roster.forget();
  }

  /** What a consumer asks before it fetches. It shows which group that is for, and that it has not paused. */
  #preparations(): Follower[] {
    const note = (caller: Caller, groupIds: readonly string[] = []): void => {
      for (const groupId of groupIds) if (groupId !== '') this.#roster.inquired(caller, groupId);
      for (const member of this.#roster.members) {
        const isUnready = member.mayBe(caller) && member.group.whyUnready(member) !== undefined;
        if (isUnready) member.activeAt = clock.now();
      }
    };
    return [
      follow(FindCoordinator, {
        plan: (call) =>
          note(call, call.request.keyType === 0 ? [call.request.key, ...call.request.keys] : []),
      }),
      follow(OffsetFetch, {
        plan: (call) =>
          note(call, [call.request.groupId, ...call.request.groups.map(({ groupId }) => groupId)]),
      }),
      follow(ListOffsets, { plan: (call) => note(call) }),
    ];
  }
}
