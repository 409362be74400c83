import { times, type Particle } from '../content-model';
import type { Shape } from '../shape';

const SIZES = new WeakMap<Shape, number>();

function particleSize(particle: Particle, sizeOf: (shape: Shape) => number): number {
  return particle.minOccurs === 0 ? 0 : times(particle.minOccurs, occurrenceSize(particle, sizeOf));
}

function occurrenceSize(particle: Particle, sizeOf: (shape: Shape) => number): number {
  if (particle.kind === 'field') return sizeOf(particle.shape);
  const sizes = particle.members.map((member) => particleSize(member, sizeOf));
  if (particle.kind === 'choice' && sizes.length > 0) return Math.min(...sizes);
  return sizes.reduce((sum, size) => sum + size, 0);
}

function shapeSize(shape: Shape, sizeOf: (shape: Shape) => number): number {
  if (shape.values) return shape.values.length > 0 ? 1 : Infinity;
  if (shape.kind === 'object') return 1 + particleSize(shape.content, sizeOf);
  if (shape.kind === 'union') return 1 + Math.min(...shape.options.map(sizeOf));
  if (shape.kind !== 'array') return 1;
  const first = (shape.prefix ?? []).slice(0, shape.minLength ?? 0);
  const rest = (shape.minLength ?? 0) - first.length;
  return first.reduce((sum, entry) => sum + sizeOf(entry), 1 + (rest > 0 ? rest * sizeOf(shape.items) : 0));
}

/**
 * How many values the smallest value of a shape holds; `Infinity` if it must contain itself. Always taking the
 * smallest branch ends any recursion. Only required content is visited, so most of a huge schema is never compiled.
 */
export function leastSize(root: Shape): number {
  const known = SIZES.get(root);
  if (known !== undefined) return known;
  const sizes = new Map([[root, Infinity]]);
  const sizeOf = (shape: Shape): number => {
    if (!SIZES.has(shape) && !sizes.has(shape)) sizes.set(shape, Infinity);
    return SIZES.get(shape) ?? sizes.get(shape) ?? Infinity;
  };
  // A map's iterator also visits what is added on the way, so this finds every shape that matters.
  for (const shape of sizes.keys()) shapeSize(shape, sizeOf);
  const innermostFirst = [...sizes.keys()].reverse();
  for (let changed = true; changed;) {
    changed = false;
    for (const shape of innermostFirst) {
      const size = shapeSize(shape, sizeOf);
      changed ||= size < sizeOf(shape);
      sizes.set(shape, size);
    }
  }
  for (const [shape, size] of sizes) SIZES.set(shape, size);
  return sizeOf(root);
}

export function leastParticleSize(particle: Particle): number {
  return particleSize(particle, leastSize);
}
