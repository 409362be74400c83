import type { Particle, Type } from './components';

function typesIn(particle: Particle | undefined): Type[] {
  if (particle === undefined || particle.kind === 'wildcard') return [];
  return particle.kind === 'element' ? [particle.element.type()] : particle.members.flatMap(typesIn);
}

/** Resolves every type that `root` leads to, so that a dangling reference fails now and not in mid-message. */
export function checkReachable(root: Type, sound: Set<Type>): void {
  const found = new Set([root]);
  for (const type of found) {
    if (sound.has(type)) continue;
    if (type.kind === 'array') found.add(type.item.type());
    if (type.kind === 'complex') for (const inner of typesIn(type.particle)) found.add(inner);
  }
  for (const type of found) sound.add(type);
}
