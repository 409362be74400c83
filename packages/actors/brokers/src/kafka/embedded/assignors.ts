import type { Partition } from './partition';
import type { Topic } from './topics';

export interface Assignee {
  readonly topics: readonly Topic[];
  target: Set<Partition>;
}

/** Evens out the load, and moves no partition that need not move. */
function uniform(members: readonly Assignee[], topics: readonly Topic[]): void {
  const owners = new Map<Partition, Assignee>();
  for (const member of members) {
    member.target = new Set([...member.target].filter(({ topic }) => member.topics.includes(topic)));
    for (const partition of member.target) owners.set(partition, member);
  }
  const all = topics.flatMap(({ partitions }) => partitions);
  const unownedFirst = [...all.filter((partition) => !owners.has(partition)), ...owners.keys()];
  for (let hasMoved = true; hasMoved;) {
    hasMoved = false;
    for (const partition of unownedFirst) {
      const owner = owners.get(partition);
      const idlest = members
        .filter((member) => member.topics.includes(partition.topic))
        .reduce((one, other) => (other.target.size < one.target.size ? other : one));
      if (owner && owner.target.size <= idlest.target.size + 1) continue;
      owner?.target.delete(partition);
      idlest.target.add(partition);
      owners.set(partition, idlest);
      hasMoved = true;
    }
  }
}

/** Gives a member the same numbers in each topic, which joins rely on. */
function range(members: readonly Assignee[], topics: readonly Topic[]): void {
  for (const member of members) member.target = new Set();
  for (const topic of topics) {
    const rest = [...topic.partitions];
    members
      .filter((member) => member.topics.includes(topic))
      .forEach(({ target }, index, { length }) => {
        for (const partition of rest.splice(0, Math.ceil(rest.length / (length - index))))
          target.add(partition);
      });
  }
}

/** Each sets the members' targets, from the topics that any of them wants. */
export const ASSIGNORS = new Map(Object.entries({ uniform, range }));
