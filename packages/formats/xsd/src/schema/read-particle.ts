import { ONCE, type Compositor, type Occurs, type Particle, type Wildcard } from './components';
import type { ParticleSource } from './hierarchy';
import type { SchemaNode } from './schema-node';

const GROUP_TAGS = ['sequence', 'choice', 'all', 'group'];

export function readWildcard(node: SchemaNode): Wildcard {
  const own = node.source.namespace;
  const written = node.attribute('namespace') ?? '##any';
  const contents = node.attribute('processContents');
  const process = contents === 'lax' || contents === 'skip' ? contents : 'strict';
  if (written === '##any') return { admits: () => true, mentioned: [], process };
  if (written === '##other') {
    return { admits: (namespace) => namespace !== own && namespace !== '', mentioned: [own], process };
  }
  const mentioned = written
    .split(/\s+/)
    .map((entry) => (entry === '##targetNamespace' ? own : entry === '##local' ? '' : entry));
  return { admits: (namespace) => mentioned.includes(namespace), mentioned, process };
}

function readElement(node: SchemaNode, occurs: Occurs, model: ParticleSource): Particle {
  const reference = node.reference('ref');
  if (reference === undefined) return { kind: 'element', element: model.elementOf(node), ...occurs };
  const members = model.hierarchy
    .substitutes(model.element(reference))
    .map((element): Particle => ({ kind: 'element', element, ...ONCE }));
  return members.length === 1 && members[0]
    ? { ...members[0], ...occurs }
    : { kind: 'choice', members, ...occurs };
}

function readGroupReference(node: SchemaNode, occurs: Occurs, model: ParticleSource): Particle[] {
  const { definitions } = model;
  const reference = node.resolve(node.required('ref'));
  const group = definitions.followToOriginal('group', reference) ?? definitions.missing('group', reference);
  const particle = model.guarded(group, () => readContent(group, model));
  return particle ? [{ ...particle, ...occurs }] : [];
}

function readParticle(node: SchemaNode, model: ParticleSource): Particle[] {
  const min = node.count('minOccurs') ?? 1;
  const max = node.count('maxOccurs') ?? 1;
  if (max === 0) return [];
  const occurs = { min, max: Math.max(min, max) };
  if (node.tag === 'element') return [readElement(node, occurs, model)];
  if (node.tag === 'any') return [{ kind: 'wildcard', wildcard: readWildcard(node), ...occurs }];
  if (node.tag === 'group') return readGroupReference(node, occurs, model);
  const members = node
    .children('element', 'any', ...GROUP_TAGS)
    .flatMap((child) => readParticle(child, model));
  return members.length === 0 ? [] : [{ kind: node.tag as Compositor, members, ...occurs }];
}

export function inSequence(particles: readonly (Particle | undefined)[]): Particle | undefined {
  const members = particles.filter((particle) => particle !== undefined);
  return members.length > 1 ? { kind: 'sequence', members, ...ONCE } : members[0];
}

/** The content model directly inside `node`. Elements written there with no compositor count as a sequence. */
export function readContent(node: SchemaNode, model: ParticleSource): Particle | undefined {
  return inSequence(
    node.children('element', 'any', ...GROUP_TAGS).flatMap((child) => readParticle(child, model)),
  );
}
