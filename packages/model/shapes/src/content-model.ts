import type { Field, Group, ObjectShape } from './shape';

export type Particle = Field | Group;

/** How many occurrences there are of each field, by name. */
export type Counts = ReadonlyMap<string, number>;

export type Range = readonly [least: number, most: number];

const FIELDS = new WeakMap<Group, readonly Field[]>();

/** Every field in schema order. A name comes twice if two branches declare it. */
export function fieldsIn(particle: Particle): readonly Field[] {
  if (particle.maxOccurs === 0) return [];
  if (particle.kind === 'field') return [particle];
  const fields = FIELDS.get(particle) ?? particle.members.flatMap(fieldsIn);
  FIELDS.set(particle, fields);
  return fields;
}

/** The declarations of each key of an object, in schema order. */
export function fieldsByName(shape: ObjectShape): Map<string, [Field, ...Field[]]> {
  const byName = new Map<string, [Field, ...Field[]]>();
  for (const field of fieldsIn(shape.content)) {
    byName.set(field.name, [...(byName.get(field.name) ?? []), field] as [Field, ...Field[]]);
  }
  return byName;
}

/** A product in which none of anything is none. */
export function times(count: number, each: number): number {
  return count === 0 || each === 0 ? 0 : count * each;
}

function sumOf(ranges: readonly Range[]): Range {
  return ranges.reduce(([a, b], [c, d]) => [a + c, b + d], [0, 0]);
}

/** How often the field called `name` may occur in all. */
export function occurrencesOf(name: string, particle: Particle): Range {
  if (particle.kind === 'field')
    return particle.name === name ? [particle.minOccurs, particle.maxOccurs] : [0, 0];
  const ranges = particle.members.map((member) => occurrencesOf(name, member));
  const [least, most] =
    particle.kind === 'choice' && ranges.length > 0
      ? [Math.min(...ranges.map(([low]) => low)), Math.max(...ranges.map(([, high]) => high))]
      : sumOf(ranges);
  return [times(particle.minOccurs, least), times(particle.maxOccurs, most)];
}

const IMPOSSIBLE: Range = [Infinity, 0];

/** How many passes through `particle` could yield the occurrences that `countOf` gives. */
function passesThrough(particle: Particle, countOf: (name: string) => Range): Range {
  if (particle.maxOccurs === 0) return [0, Infinity];
  const [least, most] = particle.kind === 'field' ? countOf(particle.name) : roundsOf(particle, countOf);
  if (least > most) return IMPOSSIBLE;
  const fewest = least === 0 ? 0 : Math.max(1, Math.ceil(least / particle.maxOccurs));
  const highest = particle.minOccurs === 0 ? Infinity : Math.floor(most / particle.minOccurs);
  return fewest > highest ? IMPOSSIBLE : [fewest, highest];
}

function roundsOf(group: Group, countOf: (name: string) => Range): Range {
  const ranges = group.members.map((member) => passesThrough(member, countOf));
  if (ranges.includes(IMPOSSIBLE)) return IMPOSSIBLE;
  if (group.kind === 'choice') return sumOf(ranges);
  return ranges.reduce(([a, b], [c, d]) => [Math.max(a, c), Math.min(b, d)], [0, Infinity]);
}

/** The fewest passes through `particle` that have room for `counts`, once what they lack is added. */
export function passesNeeded(particle: Particle, counts: Counts): number {
  return passesThrough(particle, (name) => [counts.get(name) ?? 0, Infinity])[0];
}

/** Whether the content allows these counts. It is exact unless a name is declared twice; then it may allow too much. */
export function allowsCounts(content: Group, counts: Counts): boolean {
  const seen = new Set<string>();
  const shared = new Set<string>();
  for (const { name } of fieldsIn(content)) (seen.has(name) ? shared : seen).add(name);
  for (const name of shared) {
    const [least, most] = occurrencesOf(name, content);
    const count = counts.get(name) ?? 0;
    if (count < least || count > most) return false;
  }
  const [least, most] = passesThrough(content, (name) => {
    const count = counts.get(name) ?? 0;
    return [shared.has(name) ? 0 : count, count];
  });
  return least <= 1 && most >= 1;
}

/** The occurrences in a plain value of each field that `shape` names. */
export function countsIn(shape: ObjectShape, value: object): Counts {
  const fields = fieldsByName(shape);
  const counts = new Map<string, number>();
  for (const [name, given] of Object.entries(value)) {
    const [field] = fields.get(name) ?? [];
    if (field === undefined || given === undefined) continue;
    counts.set(name, field.repeated && Array.isArray(given) ? given.length : 1);
  }
  return counts;
}
