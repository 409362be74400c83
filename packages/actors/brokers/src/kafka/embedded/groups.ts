import { ClassicGroup } from './classic-group';
import { ConsumerGroup } from './consumer-group';
import type { Partition } from './partition';
import { refuse, type Surroundings } from './service';
import type { Topics } from './topics';
import type { Part } from './transactions';

export interface Position {
  readonly offset: number;
  readonly leaderEpoch: number;
  readonly metadata: string;
}

/** Where one group stands. A topic that is deleted and made again has other partitions, and so no offsets. */
export class Offsets implements Part {
  readonly committed = new Map<Partition, Position>();
  readonly #staged = new Map<number, Map<Partition, Position>>();

  /** Those that wait for the end of a producer's transaction. */
  stagedBy(producerId: number): Map<Partition, Position> {
    const staged = this.#staged.get(producerId) ?? new Map<Partition, Position>();
    this.#staged.set(producerId, staged);
    return staged;
  }

  isStaged(partition: Partition): boolean {
    return [...this.#staged.values()].some((staged) => staged.has(partition));
  }

  conclude(producerId: number, _epoch: number, isCommitted: boolean): void {
    if (isCommitted) for (const entry of this.stagedBy(producerId)) this.committed.set(...entry);
    this.#staged.delete(producerId);
  }
}

export type Group = ClassicGroup | ConsumerGroup;

export class Groups {
  readonly byId = new Map<string, Group>();
  readonly #offsets = new Map<string, Offsets>();

  constructor(
    private readonly topics: Topics,
    private readonly surroundings: Surroundings,
  ) {}

  /** The group that a new member of that protocol is to join. */
  forClassic(id: string): ClassicGroup {
    const group = this.byId.get(id);
    return group instanceof ClassicGroup ? group : this.#replace(id, new ClassicGroup(this.surroundings));
  }

  forConsumer(id: string): ConsumerGroup {
    const group = this.byId.get(id);
    return group instanceof ConsumerGroup
      ? group
      : this.#replace(id, new ConsumerGroup(this.topics, this.surroundings));
  }

  offsetsOf(id: string): Offsets {
    const offsets = this.#offsets.get(id) ?? new Offsets();
    this.#offsets.set(id, offsets);
    return offsets;
  }

  delete(id: string): void {
    this.byId.delete(id);
    this.offsetsOf(id).committed.clear();
  }

  #replace<Kind extends Group>(id: string, group: Kind): Kind {
    if (this.byId.get(id)?.members.size) {
      const problem = `The embedded Kafka cannot mix both values of group.protocol in one group, and refused a member of "${id.slice(0, 300)}".`;
      this.surroundings.noteProblem(problem);
      refuse(group.type === 'classic' ? 'INCONSISTENT_GROUP_PROTOCOL' : 'INVALID_REQUEST', problem);
    }
    this.byId.set(id, group);
    return group;
  }
}
