import { UsageError } from '@rehearsal/support';
import type { KafkaContext } from '../kafka-context';
import { isPassing } from '../own/failures';
import { describeGroup, positionsOf } from '../own/group-admin';
import { follow, type Call, type Follower, type Plan } from '../tap/follower';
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
type Membership = { groupId: string; memberId: string; instanceId: string | null };
type Welcome = { errorCode: number; memberId: string | null; members?: { memberId: string }[] };

function sharedGroup(groupId: string, example: string): UsageError {
  return new UsageError(
    `The group "${groupId}" has members outside this run, ${example}. ` +
      'They and the service would share its partitions, and each would get only some of the records. ' +
      'Stop them (one that was killed counts until its session times out), use another group or broker, or set isolate: false.',
  );
}

/** From this version on, a member that is not static is told its id before it is let in. */
const ID_COMES_FIRST = 4;

function joinsUnnamed({ request, head }: Call<Membership>): boolean {
  return request.memberId === '' && (head.version < ID_COMES_FIRST || request.instanceId !== null);
}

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

  #followMembers<Request extends Membership, Response extends Welcome>(
    api: Api<Request, Response>,
  ): Follower {
    return follow(api, {
      vet: (call) =>
        this.#vet(call.request.groupId, ({ memberIds, joining }) => {
          const { memberId } = call.request;
          if (memberIds.includes(memberId)) return false;
          if (joinsUnnamed(call)) joining.push(call.head.clientId ?? '');
          else if (memberId !== '') memberIds.push(memberId);
          return true;
        }),
      plan: (call): Plan<Request, Response> | void => {
        const { groupId } = call.request;
        const note = this.ledger.groups.get(groupId);
        if (!note) return { answer: { errorCode: this.#errorCodeOf(groupId) } as Draft<Response> };
        const { memberIds, joining } = note;
        return {
          onResponse: ({ memberId, members = [] }) => {
            if (joinsUnnamed(call)) joining.splice(joining.indexOf(call.head.clientId ?? ''), 1);
            if (memberId && !memberIds.includes(memberId)) {
              memberIds.push(memberId);
              this.ledger.saveSoon();
            }
            const stranger = joining.length === 0 && members.find((one) => !memberIds.includes(one.memberId));
            if (stranger) this.context.host.refuse(sharedGroup(groupId, `such as "${stranger.memberId}"`));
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
      if (member)
        throw sharedGroup(groupId, `such as "${member.clientId}" at ${member.clientHost.replace(/^\//, '')}`);
      const before = facts && (await positionsOf(cluster, groupId));
      this.ledger.groups.set(groupId, { before, committed: {}, memberIds: [], joining: [] });
    } catch (error) {
      if (isPassing(error)) return;
      this.#errorCodes.set(groupId, ERRORS.GROUP_AUTHORIZATION_FAILED);
      host.refuse(explainDenial(error, 'describe a group that a service uses', GROUP_RIGHTS) as Error);
    }
  }
}
