import { plural, UsageError } from '@rehearsal/support';
import type { KafkaContext } from '../kafka-context';
import { isPassing } from '../own/failures';
import { describeGroup, positionsOf } from '../own/group-admin';
import { follow, type Follower, type Plan } from '../tap/follower';
import type { Api, RequestOf } from '../wire/api';
import { ConsumerGroupHeartbeat } from '../wire/apis/consumers';
import { JoinGroup } from '../wire/apis/groups';
import { OffsetCommit } from '../wire/apis/offsets';
import { TxnOffsetCommit } from '../wire/apis/transactions';
import { ERRORS } from '../wire/error-codes';
import type { Draft } from '../wire/fields';
import { Inquiries } from './inquiries';
import type { GroupNote, Ledger, Producer } from './ledger';
import { explainDenial } from './own-topic';

export const GROUP_RIGHTS = 'Describe, Read and Delete on the group, and Read on its topics';

type Commit = Pick<RequestOf<typeof OffsetCommit>, 'groupId' | 'topics'> &
  Partial<Producer> & { transactionalId?: string };
type Membership = { groupId: string; memberId: string };

/** Looks at a group before the run first uses it, and notes the run's members and commits before the broker has them. */
export class Groups {
  readonly followers: Follower[] = [
    this.#followMembers(JoinGroup),
    this.#followMembers(ConsumerGroupHeartbeat),
    this.#followCommits(OffsetCommit),
    this.#followCommits(TxnOffsetCommit),
  ];
  readonly #looks = new Inquiries();
  /** What to answer for a group that the run may not use, as of the latest look. */
  readonly #errorCodes = new Map<string, number>();

  constructor(
    private readonly context: KafkaContext,
    private readonly ledger: Ledger,
  ) {}

  #followMembers<Request extends Membership, Response extends { errorCode: number; memberId: string | null }>(
    api: Api<Request, Response>,
  ): Follower {
    return follow(api, {
      vet: ({ request: { groupId, memberId }, head }) =>
        this.#vet(groupId, ({ memberIds, joining }) => {
          if (memberId === '') joining.push(head.clientId ?? '');
          else if (memberIds.includes(memberId)) return false;
          else memberIds.push(memberId);
          return true;
        }),
      plan: ({ request: { groupId, memberId }, head }): Plan<Request, Response> | void => {
        const note = this.ledger.groups.get(groupId);
        if (!note) return { answer: { errorCode: this.#errorCodeOf(groupId) } as Draft<Response> };
        if (memberId !== '') return;
        return {
          onResponse: (response) => {
            note.joining.splice(note.joining.indexOf(head.clientId ?? ''), 1);
            if (response.memberId) note.memberIds.push(response.memberId);
            this.ledger.saveSoon();
          },
        };
      },
    });
  }

  #followCommits<Request extends Commit, Response>(api: Api<Request, Response>): Follower {
    return follow(api, {
      vet: ({ request: { groupId, topics, transactionalId, producerId = -1, producerEpoch = -1 } }) =>
        this.#vet(groupId, ({ committed }) => {
          if (transactionalId) this.ledger.noteTransaction(transactionalId, { producerId, producerEpoch });
          let isHigher = false;
          for (const { name, partitions } of topics) {
            for (const { partition, offset } of partitions) {
              if (offset <= (committed[`${partition} ${name}`] ?? -1)) continue;
              committed[`${partition} ${name}`] = offset;
              isHigher = true;
            }
          }
          return isHigher;
        }),
      plan: ({ request: { groupId, topics } }): Plan<Request, Response> | void => {
        if (this.ledger.groups.has(groupId)) return;
        const errorCode = this.#errorCodeOf(groupId);
        const refused = topics.map(({ name, partitions }) => ({
          name,
          partitions: partitions.map(({ partition }) => ({ partition, errorCode })),
        }));
        return { answer: { topics: refused } as Draft<Response> };
      },
    });
  }

  /** @param change Says whether it has changed the note. */
  #vet(groupId: string, change: (note: GroupNote) => boolean): Promise<unknown> | undefined {
    const write = (): Promise<void> | undefined => {
      const note = this.ledger.groups.get(groupId);
      return note && change(note) ? this.ledger.save() : undefined;
    };
    if (this.ledger.groups.has(groupId)) return write();
    return this.#looks.all([groupId], () => this.#look(groupId))?.then(write);
  }

  #errorCodeOf(groupId: string): number {
    return this.#errorCodes.get(groupId) ?? ERRORS.COORDINATOR_NOT_AVAILABLE;
  }

  async #look(groupId: string): Promise<void> {
    const { cluster, host } = this.context;
    this.#errorCodes.delete(groupId);
    try {
      const facts = await describeGroup(cluster, groupId);
      const [member] = facts?.members ?? [];
      if (facts && member) {
        throw new UsageError(
          `The group "${groupId}" has ${plural(facts.members.length, 'member')} outside this run, such as "${member.clientId}" at ${member.clientHost.replace(/^\//, '')}. ` +
            'A service that joined would take partitions from them, and each would get only some of the records. ' +
            'Stop them (one that was killed counts until its session times out), use another group or broker, or set isolate: false.',
        );
      }
      const before = facts && (await positionsOf(cluster, groupId));
      this.ledger.groups.set(groupId, { before, committed: {}, memberIds: [], joining: [] });
    } catch (error) {
      if (isPassing(error)) return;
      this.#errorCodes.set(groupId, ERRORS.GROUP_AUTHORIZATION_FAILED);
      host.refuse(explainDenial(error, 'describe a group that a service uses', GROUP_RIGHTS) as Error);
    }
  }
}
