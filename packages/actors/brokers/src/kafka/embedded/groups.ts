import { Group } from './group';
import type { Partition } from './partition';
import type { Surroundings } from './service';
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

export class Groups {
  readonly byId = new Map<string, Group>();
  readonly #offsets = new Map<string, Offsets>();

  constructor(private readonly surroundings: Surroundings) {}

  /** Makes it if there is none. */
  open(id: string): Group {
    const group = this.byId.get(id) ?? new Group(this.surroundings);
    this.byId.set(id, group);
    return group;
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
}
