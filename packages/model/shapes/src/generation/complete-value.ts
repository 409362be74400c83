import {
  getField,
  isAsymmetricMatcher,
  isPlainObject,
  joinPath,
  mapFields,
  setField,
  type PlainObject,
} from '@rehearsal/support';
import { rankOptions } from '../checking/check-partial';
import { countsIn, fieldsByName, fieldsIn, passesNeeded, type Counts, type Particle } from '../content-model';
import type { Field, Group, ObjectShape, Shape } from '../shape';
import { leastParticleSize } from './least-size';
import { siteOfField } from './object-generator';
import { PLAUSIBLE } from './plausible-style';
import { seededSite, type SeedOptions } from './sample-shape';
import type { Site } from './style';
import { ValueGenerator } from './value-generator';

const ATTEMPTS = 10;

/** The branch that has most of the given fields, and of those the one that needs least added. */
function likeliestBranch(choice: Group, counts: Counts): Particle | undefined {
  const given = (member: Particle): number => fieldsIn(member).filter(({ name }) => counts.get(name)).length;
  return choice.members.toSorted(
    (a, b) => given(b) - given(a) || leastParticleSize(a) - leastParticleSize(b) || 0,
  )[0];
}

/** One entry for each occurrence that `passes` through a particle require, given the fields that are there. */
function requiredFields(particle: Particle, passes: number, counts: Counts): Field[] {
  if (passes === 0) return [];
  if (particle.kind === 'field') return Array<Field>(passes * particle.minOccurs).fill(particle);
  const mostRounds = passes * particle.maxOccurs;
  const needed = passesNeeded({ ...particle, minOccurs: 1, maxOccurs: 1 }, counts);
  const rounds = Math.min(mostRounds, Math.max(passes * particle.minOccurs, needed));
  if (particle.kind !== 'choice')
    return particle.members.flatMap((member) => requiredFields(member, rounds, counts));

  const branch = likeliestBranch(particle, counts);
  const taken = particle.members.map((member) => (mostRounds > 1 ? passesNeeded(member, counts) : 0));
  const spare = Math.max(0, rounds - taken.reduce((sum, count) => sum + count, 0));
  return particle.members.flatMap((member, index) =>
    requiredFields(member, (taken[index] ?? 0) + (member === branch ? spare : 0), counts),
  );
}

/** Where a field is given under both of its names, both stay, for the encoder to refuse. */
function withoutAliases(shape: ObjectShape, given: PlainObject): PlainObject {
  const aliased = fieldsIn(shape.content).filter(({ name, alias }) => alias && !Object.hasOwn(given, name));
  if (aliased.length === 0) return given;
  const declared = fieldsByName(shape);
  const nameOf = (key: string): string =>
    declared.has(key) ? key : (aliased.find(({ alias }) => alias === key)?.name ?? key);
  return Object.fromEntries(Object.entries(given).map(([key, value]) => [nameOf(key), value]));
}

function completeObject(
  generator: ValueGenerator,
  shape: ObjectShape,
  given: PlainObject,
  site: Site,
): PlainObject {
  const partial = withoutAliases(shape, given);
  const declared = fieldsByName(shape);
  const value = mapFields(partial, (given, name) => {
    const [field] = declared.get(name) ?? [];
    const at = siteOfField(site, name);
    if (field === undefined)
      return shape.additional ? complete(generator, shape.additional, given, at) : given;
    if (!field.repeated || !Array.isArray(given)) return complete(generator, field.shape, given, at);
    return given.map((entry) => complete(generator, field.shape, entry, at));
  });
  for (const field of requiredFields(shape.content, 1, countsIn(shape, partial))) {
    if (getField(partial, field.name) !== undefined) continue;
    const filled = generator.generate(field.shape, siteOfField(site, field.name));
    const earlier = (getField(value, field.name) ?? []) as unknown[];
    setField(value, field.name, field.repeated ? [...earlier, filled] : filled);
  }
  return value;
}

function complete(generator: ValueGenerator, shape: Shape, partial: unknown, site: Site): unknown {
  if (!Array.isArray(partial) && (!isPlainObject(partial) || isAsymmetricMatcher(partial))) return partial;
  const [best, ...others] = rankOptions(shape, partial);
  const equals = others.filter(({ violations }) => violations.length === best?.violations.length);
  let first: unknown;
  for (const { option } of best ? [best, ...equals] : []) {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const completed = completeOption(generator, option, partial, { ...site, attempt });
      const value = shape.mend ? shape.mend(completed, partial) : completed;
      if ((option.accepts?.(value) ?? true) && (option === shape || (shape.accepts?.(value) ?? true)))
        return value;
      first ??= value;
      if (addsNothing(partial, value)) break;
    }
  }
  // What was given is at fault, and the encoder says how.
  return first ?? partial;
}

function addsNothing(partial: object, value: unknown): boolean {
  return Object.keys(value as object).length === Object.keys(partial).length;
}

function completeOption(generator: ValueGenerator, shape: Shape, partial: object, site: Site): unknown {
  if (shape.kind === 'object')
    return completeObject(generator, shape.narrow?.(partial) ?? shape, partial as PlainObject, site);
  if (shape.kind !== 'array') return partial;
  return (partial as unknown[]).map((entry, index) =>
    complete(generator, shape.prefix?.[index] ?? shape.items, entry, {
      ...site,
      path: joinPath(site.path, index),
    }),
  );
}

/** `partial` with the required fields that it lacks. All that it gives is kept, right or wrong, for the encoder to judge. */
export function completeValue(shape: Shape, partial: unknown, options: SeedOptions = {}): unknown {
  const generator = new ValueGenerator(PLAUSIBLE, false);
  const site = seededSite(options, 0);
  return partial === undefined ? generator.generate(shape, site) : complete(generator, shape, partial, site);
}
