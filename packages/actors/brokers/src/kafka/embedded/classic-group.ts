import { randomUUID } from 'node:crypto';
import type { RequestOf } from '../wire/api';
import type { SyncGroup } from '../wire/apis/groups';
import { ClassicMember, type Joined, type JoinRequest, type Synced } from './classic-member';
import { failure, refuse, type Caller, type Surroundings } from './service';

const ID_REQUIRED_SINCE = 4;
const SKIPS_ASSIGNMENT_SINCE = 9;

interface Identity {
  readonly memberId: string;
  readonly instanceId: string | null;
}

/** A group of the classic protocol: its members join, and their leader assigns the work. */
export class ClassicGroup {
  readonly type = 'classic';
  state: 'Empty' | 'PreparingRebalance' | 'CompletingRebalance' | 'Stable' = 'Empty';
  protocolType = '';
  protocolName: string | null = null;
  readonly members = new Map<string, ClassicMember>();
  #generation = 0;
  #leader = '';
  /** Ids that clients were given and have yet to join with, each with the function that withdraws it. */
  readonly #promised = new Map<string, () => void>();
  #stopDeadline = (): void => {};

  constructor(private readonly surroundings: Surroundings) {}

  get #all(): ClassicMember[] {
    return [...this.members.values()];
  }

  join(request: JoinRequest, caller: Caller): Joined | Promise<Joined> {
    const { memberId, instanceId, protocolType, protocols } = request;
    const fits = protocols.some(({ name }) => this.#all.every((member) => member.metadataFor(name)));
    if (!fits || !protocolType || (this.members.size > 0 && protocolType !== this.protocolType))
      refuse('INCONSISTENT_GROUP_PROTOCOL');
    if (this.#promised.has(memberId)) return this.#admit(memberId, request, caller);
    if (memberId === '') {
      const id = `${instanceId ?? caller.clientId ?? ''}-${randomUUID()}`;
      const mustAskAgain = instanceId === null && caller.version >= ID_REQUIRED_SINCE;
      return mustAskAgain ? this.#promise(id, request, caller) : this.#admit(id, request, caller);
    }
    const member = this.#find(request);
    const isUnchanged = member.hasProtocols(request);
    member.request = request;
    const hasMissedAnswer =
      this.state === 'CompletingRebalance' || (this.state === 'Stable' && memberId !== this.#leader);
    return isUnchanged && hasMissedAnswer ? this.#joined(member) : this.#rejoin(member);
  }

  sync(request: RequestOf<typeof SyncGroup>): Synced | Promise<Synced> {
    const member = this.current(request);
    const { protocolType, protocolName } = this;
    if (
      (request.protocolType ?? protocolType) !== protocolType ||
      (request.protocolName ?? protocolName) !== protocolName
    )
      refuse('INCONSISTENT_GROUP_PROTOCOL');
    if (this.state === 'PreparingRebalance') refuse('REBALANCE_IN_PROGRESS');
    member.hasSynced = true;
    const synced = member.wait('sync');
    if (this.state === 'CompletingRebalance' && member.id === this.#leader) {
      const assignments = new Map(
        request.assignments.map(({ memberId, assignment }) => [memberId, assignment]),
      );
      for (const one of this.#all) one.assignment = assignments.get(one.id) ?? Buffer.alloc(0);
      this.state = 'Stable';
    }
    if (this.state === 'Stable')
      for (const one of this.#all)
        if (one.waitsTo('sync')) one.answer({ protocolType, protocolName, assignment: one.assignment });
    return synced;
  }

  /** The member, if it is of this generation. Its session begins anew. */
  current(claim: Identity & { readonly generation: number }): ClassicMember {
    const member = this.#find(claim);
    if (claim.generation !== this.#generation) refuse('ILLEGAL_GENERATION');
    member.keepAlive();
    return member;
  }

  checkCommit(claim: Identity & { readonly generation: number }, isTransactional: boolean): void {
    this.current(claim);
    if (!isTransactional && this.state === 'CompletingRebalance') refuse('REBALANCE_IN_PROGRESS');
  }

  leave({ memberId, instanceId }: Identity): void {
    const withdraw = this.#promised.get(memberId);
    if (withdraw) return withdraw();
    this.#expel([this.#find({ memberId: memberId || (this.#instance(instanceId)?.id ?? ''), instanceId })]);
  }

  #instance(instanceId: string | null): ClassicMember | undefined {
    return instanceId === null ? undefined : this.#all.find((member) => member.instanceId === instanceId);
  }

  #find({ memberId, instanceId }: Identity): ClassicMember {
    const member = instanceId === null ? this.members.get(memberId) : this.#instance(instanceId);
    if (!member) refuse('UNKNOWN_MEMBER_ID');
    return member.id === memberId ? member : refuse('FENCED_INSTANCE_ID');
  }

  #promise(memberId: string, { sessionTimeoutMs }: JoinRequest, caller: Caller): Joined {
    const withdraw = (): void => {
      for (const stop of stops) stop();
      this.#promised.delete(memberId);
      this.#completeIfAllJoined();
    };
    const stops = [this.surroundings.after(sessionTimeoutMs, withdraw), caller.onClose(withdraw)];
    this.#promised.set(memberId, withdraw);
    return { ...failure('MEMBER_ID_REQUIRED'), memberId };
  }

  #admit(id: string, request: JoinRequest, caller: Caller): Joined | Promise<Joined> {
    const expel = (): void => void (this.members.has(id) && this.#expel([member]));
    const member = new ClassicMember(id, caller.clientId ?? '', request, this.surroundings.after, expel);
    const former = this.#instance(request.instanceId);
    this.protocolType = request.protocolType;
    this.members.set(id, member);
    this.#promised.get(id)?.();
    if (former) {
      this.members.delete(former.id);
      former.dismiss('FENCED_INSTANCE_ID');
      const leader = this.#leader;
      if (leader === former.id) this.#leader = id;
      if (this.state === 'Stable' && this.#vote() === this.protocolName) {
        Object.assign(member, { assignment: former.assignment, hasSynced: true }).keepAlive();
        // A leader that comes back must not assign anew. An older client is kept from it by not being told that it leads.
        return caller.version >= SKIPS_ASSIGNMENT_SINCE
          ? { ...this.#joined(member), skipAssignment: this.#leader === id }
          : { ...this.#joined(member), leader, members: [] };
      }
    }
    // Nobody could leave in the name of a client that hangs up before it is told its id.
    const stopListening = caller.onClose(expel);
    return this.#rejoin(member).finally(stopListening);
  }

  #rejoin(member: ClassicMember): Promise<Joined> {
    const joined = member.wait('join');
    this.#rebalance();
    return joined;
  }

  #expel(members: readonly ClassicMember[]): void {
    for (const member of members) {
      this.members.delete(member.id);
      member.dismiss('UNKNOWN_MEMBER_ID');
    }
    if (members.length > 0) this.#rebalance();
  }

  #rebalance(): void {
    if (this.state !== 'PreparingRebalance') {
      this.state = 'PreparingRebalance';
      for (const member of this.#all)
        if (member.waitsTo('sync')) member.answer(failure('REBALANCE_IN_PROGRESS'));
      this.#setDeadline(() => this.#complete());
    }
    this.#completeIfAllJoined();
  }

  #setDeadline(action: () => void): void {
    this.#stopDeadline();
    const timeout = Math.max(0, ...this.#all.map((member) => member.rebalanceTimeout));
    this.#stopDeadline = this.surroundings.after(timeout, action);
  }

  #completeIfAllJoined(): void {
    const isAwaited = this.#promised.size > 0 || this.#all.some((member) => !member.waitsTo('join'));
    if (this.state === 'PreparingRebalance' && !isAwaited) this.#complete();
  }

  /** Begins the next generation. A static member that has not joined stays until its session ends. */
  #complete(): void {
    for (const member of this.#all) {
      if (member.waitsTo('join') || member.instanceId !== null) continue;
      this.members.delete(member.id);
      member.dismiss('UNKNOWN_MEMBER_ID');
    }
    const joined = this.#all.filter((member) => member.waitsTo('join'));
    if (joined.length === 0 && this.members.size > 0) return this.#setDeadline(() => this.#complete());
    this.#generation++;
    this.#leader = (joined.find(({ id }) => id === this.#leader) ?? joined[0])?.id ?? '';
    this.protocolName = this.#vote();
    this.state = joined.length > 0 ? 'CompletingRebalance' : 'Empty';
    for (const member of this.#all) member.hasSynced = false;
    for (const member of joined) member.answer(this.#joined(member));
    this.#setDeadline(() => this.#expel(this.#all.filter(({ hasSynced }) => !hasSynced)));
  }

  /** Of the protocols that all members have, the one that most of them put first. */
  #vote(): string | null {
    const all = this.#all;
    const votes = all.map(
      ({ request }) => request.protocols.find(({ name }) => all.every((one) => one.metadataFor(name)))?.name,
    );
    const count = (name: string | undefined): number => votes.filter((vote) => vote === name).length;
    return votes.toSorted((one, other) => count(other) - count(one))[0] ?? null;
  }

  #joined({ id: memberId }: ClassicMember): Joined {
    const { protocolType, protocolName } = this;
    const members = (memberId === this.#leader ? this.#all : []).map((member) => ({
      memberId: member.id,
      instanceId: member.instanceId,
      metadata: member.metadataFor(protocolName),
    }));
    return {
      generation: this.#generation,
      leader: this.#leader,
      protocolType,
      protocolName,
      memberId,
      members,
    };
  }
}
