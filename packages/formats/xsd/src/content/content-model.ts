import { expandedName, type QualifiedName } from '@rehearsal/xml';
import type { Compositor, ElementDeclaration, Occurs, Particle, Wildcard } from '../schema/components';

/** All the places in a content model where one element may stand. Wildcards that overlap share a slot. */
export interface Slot {
  readonly index: number;
  /** The key in a plain value. */
  readonly key: string;
  /** Undefined for a slot of wildcards. */
  readonly element: ElementDeclaration | undefined;
  /** The most occurrences that the whole model allows. */
  most: number;
}

/** A particle, with what matching needs to know about it. */
export interface Term extends Occurs {
  readonly id: string;
  readonly kind: Compositor | 'leaf';
  readonly members: readonly Term[];
  readonly slot?: Slot;
  readonly wildcard?: Wildcard;
  /** Whether one round of it may be empty. */
  readonly emptiable: boolean;
  /** The slots that may begin it. */
  readonly first: ReadonlySet<Slot>;
  /** The most occurrences of each slot inside it. */
  readonly most: ReadonlyMap<Slot, number>;
}

/** How often each slot occurs, by its index. */
export type Counts = readonly number[];

export function isOptional(term: Term): boolean {
  return term.min === 0 || term.emptiable;
}

/** Local names, but `{namespace}name` for those that an earlier name, or one in no namespace, has taken. */
export function keyNamer(all: readonly QualifiedName[]): (name: QualifiedName) => string {
  const owners = new Map<string, string>();
  for (const { namespace, name } of all)
    if (namespace === '' || !owners.has(name)) owners.set(name, namespace);
  return (name) => (owners.get(name.name) === name.namespace ? name.name : expandedName(name));
}

function leavesOf(particle: Particle): Particle[] {
  return 'members' in particle ? particle.members.flatMap(leavesOf) : [particle];
}

function overlap(left: Wildcard, right: Wildcard): boolean {
  const telling = [...left.mentioned, ...right.mentioned, '', 'any other namespace'];
  return telling.some((namespace) => left.admits(namespace) && right.admits(namespace));
}

export function groupTerm(
  id: string,
  kind: Compositor,
  members: readonly Term[],
  { min, max }: Occurs,
): Term {
  const first = new Set<Slot>();
  const most = new Map<Slot, number>();
  let isReachable = true;
  for (const member of members) {
    if (isReachable) for (const slot of member.first) first.add(slot);
    if (kind === 'sequence' && !isOptional(member)) isReachable = false;
    for (const [slot, count] of member.most) {
      const earlier = most.get(slot) ?? 0;
      most.set(slot, kind === 'choice' ? Math.max(earlier, count * max) : earlier + count * max);
    }
  }
  const emptiable = kind === 'choice' ? members.some(isOptional) : members.every(isOptional);
  return { id, kind, members, min, max, emptiable, first, most };
}

/** The child elements of a complex type: their keys in plain values, and the terms that order them. */
export class ContentModel {
  readonly root: Term;
  readonly slots: Slot[] = [];
  readonly byKey = new Map<string, Slot>();
  readonly wildcards: readonly Wildcard[];
  /** Whether a slot stands in more than one place. */
  hasSharedSlots = false;
  readonly #keyOf: (name: QualifiedName) => string;
  readonly #wildcardSlots = new Map<Wildcard, Slot>();

  constructor(particle: Particle = { kind: 'sequence', members: [], min: 1, max: 1 }) {
    const leaves = leavesOf(particle);
    this.#keyOf = keyNamer(leaves.flatMap((leaf) => (leaf.kind === 'element' ? [leaf.element] : [])));
    this.wildcards = leaves.flatMap((leaf) => (leaf.kind === 'wildcard' ? [leaf.wildcard] : []));
    this.root = this.#term(particle, '0');
    for (const [slot, most] of this.root.most) slot.most = most;
  }

  /** The slot of the element with exactly this name. */
  find(name: QualifiedName): Slot | undefined {
    const slot = this.byKey.get(name.name);
    return slot === undefined || slot.element?.namespace === name.namespace
      ? slot
      : this.byKey.get(`{${name.namespace}}${name.name}`);
  }

  wildcardFor(namespace: string): { wildcard: Wildcard; slot: Slot } | undefined {
    for (const [wildcard, slot] of this.#wildcardSlots)
      if (wildcard.admits(namespace)) return { wildcard, slot };
    return undefined;
  }

  #term(particle: Particle, id: string): Term {
    const { min, max } = particle;
    if (particle.kind !== 'element' && particle.kind !== 'wildcard') {
      const members = particle.members.map((member, index) => this.#term(member, `${id}.${index}`));
      return groupTerm(id, particle.kind, members, particle);
    }
    const slot =
      particle.kind === 'element'
        ? this.#elementSlot(particle.element)
        : this.#wildcardSlot(particle.wildcard);
    const wildcard = particle.kind === 'wildcard' ? particle.wildcard : undefined;
    const reach = { first: new Set([slot]), most: new Map([[slot, max]]) };
    return { id, kind: 'leaf', members: [], min, max, emptiable: false, slot, wildcard, ...reach };
  }

  #elementSlot(element: ElementDeclaration): Slot {
    const key = this.#keyOf(element);
    const slot = this.#slot(this.byKey.get(key), key, element);
    this.byKey.set(key, slot);
    return slot;
  }

  #wildcardSlot(wildcard: Wildcard): Slot {
    const slot = this.#slot(this.#wildcardSlots.get(wildcard), '(any element)', undefined);
    const sharers = new Set([wildcard]);
    for (const sharer of sharers) {
      this.#wildcardSlots.set(sharer, slot);
      for (const other of this.wildcards) if (overlap(sharer, other)) sharers.add(other);
    }
    return slot;
  }

  #slot(earlier: Slot | undefined, key: string, element: ElementDeclaration | undefined): Slot {
    this.hasSharedSlots ||= earlier !== undefined;
    if (earlier) return earlier;
    const slot = { index: this.slots.length, key, element, most: 0 };
    this.slots.push(slot);
    return slot;
  }
}
