import { randomUUID } from 'node:crypto';
import type { RequestOf } from '../wire/api';
import type { ConsumerGroupHeartbeat } from '../wire/apis/consumers';
import { ASSIGNORS, type Assignee } from './assignors';
import type { Partition } from './partition';
import { refuse, type ErrorName, type Surroundings } from './service';
import type { Topic, Topics } from './topics';

/** Kafka's default for `group.consumer.session.timeout.ms`. */
const SESSION_TIMEOUT = 45_000;
/** What a member gives in place of its epoch. A static one that is away keeps its partitions. */
const EPOCHS = { joining: 0, leaving: -1, away: -2 };

type Beat = RequestOf<typeof ConsumerGroupHeartbeat>;

class ConsumerMember implements Assignee {
  clientId = '';
  epoch = 0;
  /** It still has this one if our last response was lost. */
  formerEpoch = 0;
  topicNames: string[] = [];
  pattern: { readonly text: string; readonly regex: RegExp } | undefined;
  assignor: string | null = null;
  rebalanceTimeout = 0;
  topics: Topic[] = [];
  target = new Set<Partition>();
  assigned = new Set<Partition>();
  /** What it was told to give up, and has yet to. */
  revoking: Partition[] = [];
  stopSession = (): void => {};
  stopDeadline = (): void => {};

  constructor(readonly instanceId: string | null) {}
}

function compile(text: string): ConsumerMember['pattern'] {
  try {
    return text === '' ? undefined : { text, regex: new RegExp(`^(?:${text})$`) };
  } catch {
    return refuse(
      'INVALID_REGULAR_EXPRESSION',
      `The embedded Kafka cannot read the pattern ${text.slice(0, 300)}.`,
    );
  }
}

/** A group of the consumer protocol: we assign the partitions, and each member learns of it by its heartbeats. */
export class ConsumerGroup {
  readonly type = 'consumer';
  readonly protocolType = 'consumer';
  readonly members = new Map<string, ConsumerMember>();
  epoch = 0;
  assignor = 'uniform';
  /** All that the targets depend on. */
  #basis = '';

  constructor(
    private readonly topics: Topics,
    private readonly surroundings: Surroundings,
  ) {}

  get state(): 'Empty' | 'Reconciling' | 'Stable' {
    if (this.members.size === 0) return 'Empty';
    const isDone = ({ epoch, assigned, target }: ConsumerMember): boolean =>
      epoch === this.epoch && assigned.size === target.size;
    return [...this.members.values()].every(isDone) ? 'Stable' : 'Reconciling';
  }

  /** `assigned` is left out while the member knows it. */
  beat(beat: Beat, clientId: string): { memberId: string; memberEpoch: number; assigned?: Set<Partition> } {
    const { memberEpoch, topicNames, topicRegex, assignor, owned } = beat;
    if (assignor !== null && !ASSIGNORS.has(assignor))
      refuse('UNSUPPORTED_ASSIGNOR', `The assignors are ${[...ASSIGNORS.keys()].join(' and ')}.`);
    const pattern = compile(topicRegex ?? '');
    const isJoining = memberEpoch === EPOCHS.joining;
    const memberId = beat.memberId || randomUUID();
    const member = isJoining ? this.#admit(memberId, beat.instanceId) : this.#find(memberId);
    if (memberEpoch < 0) {
      if (memberEpoch === EPOCHS.away && member.instanceId !== null) member.epoch = EPOCHS.away;
      else this.#expel(memberId);
      return { memberId, memberEpoch };
    }
    if (!isJoining && ![member.epoch, member.formerEpoch].includes(memberEpoch))
      refuse('FENCED_MEMBER_EPOCH');

    member.stopSession();
    member.stopSession = this.surroundings.after(SESSION_TIMEOUT, () => this.#expel(memberId));
    member.clientId = clientId;
    member.topicNames = topicNames ?? member.topicNames;
    member.assignor = assignor ?? member.assignor;
    if (topicRegex !== null) member.pattern = pattern;
    if (beat.rebalanceTimeoutMs >= 0) member.rebalanceTimeout = beat.rebalanceTimeoutMs;
    const before = member.assigned;
    this.#plan();
    this.#reconcile(memberId, member, isJoining ? [] : owned);
    const isNews = isJoining || topicNames !== null || topicRegex !== null || member.assigned !== before;
    return { memberId, memberEpoch: member.epoch, ...(isNews && { assigned: member.assigned }) };
  }

  checkCommit(
    { memberId, generation }: { memberId: string; generation: number },
    isTransactional: boolean,
  ): void {
    const stale: ErrorName = isTransactional ? 'ILLEGAL_GENERATION' : 'STALE_MEMBER_EPOCH';
    if (this.#find(memberId).epoch !== generation) refuse(stale);
  }

  #find(id: string): ConsumerMember {
    return this.members.get(id) ?? refuse('UNKNOWN_MEMBER_ID');
  }

  #admit(id: string, instanceId: string | null): ConsumerMember {
    const [formerId = id, member = this.members.get(id) ?? new ConsumerMember(instanceId)] =
      [...this.members].find(([, one]) => instanceId !== null && one.instanceId === instanceId) ?? [];
    if (formerId !== id && member.epoch !== EPOCHS.away) refuse('UNRELEASED_INSTANCE_ID');
    if (formerId !== id) this.members.delete(formerId);
    this.members.set(id, member);
    return member;
  }

  #expel(id: string): void {
    this.members.get(id)?.stopSession();
    this.members.get(id)?.stopDeadline();
    this.members.delete(id);
    this.#plan();
  }

  #plan(): void {
    const [members, all] = [[...this.members.values()], this.topics.all];
    for (const member of members)
      member.topics = all.filter(
        ({ name }) => member.topicNames.includes(name) || member.pattern?.regex.test(name),
      );
    const basis = JSON.stringify(
      members.map(({ assignor, topics }) => [
        assignor,
        topics.map(({ id, partitions }) => [id, partitions.length]),
      ]),
    );
    if (basis === this.#basis) return;
    this.#basis = basis;
    this.epoch++;
    this.assignor = members.find(({ assignor }) => assignor)?.assignor ?? 'uniform';
    ASSIGNORS.get(this.assignor)?.(members, [...new Set(members.flatMap(({ topics }) => topics))]);
  }

  /** A member first gives up what it loses, and then gets what others have given up. */
  #reconcile(id: string, member: ConsumerMember, owned: Beat['owned']): void {
    const isKept = ({ topic, index }: Partition): boolean =>
      owned?.some((one) => one.id === topic.id && one.partitions.includes(index)) ?? true;
    if (member.revoking.some(isKept)) return;
    member.stopDeadline();
    const { assigned, target } = member;
    member.revoking = [...assigned].filter((partition) => !target.has(partition));
    if (member.revoking.length > 0) {
      member.assigned = new Set([...assigned].filter((partition) => target.has(partition)));
      // One that has only just come back owns nothing, and would never say so again.
      if (member.revoking.some(isKept)) {
        member.stopDeadline = this.surroundings.after(member.rebalanceTimeout, () => this.#expel(id));
        return;
      }
      member.revoking = [];
    }
    if (member.epoch !== this.epoch) [member.formerEpoch, member.epoch] = [member.epoch, this.epoch];
    const taken = new Set([...this.members.values()].flatMap((one) => [...one.assigned, ...one.revoking]));
    const free = [...target].filter((partition) => !taken.has(partition));
    if (free.length > 0) member.assigned = new Set([...member.assigned, ...free]);
  }
}
