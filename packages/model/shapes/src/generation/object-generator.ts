import { getField, joinPath, setField, type PlainObject } from '@rehearsal/support';
import { fieldsIn, type Particle } from '../content-model';
import { optionsOf } from '../describe-shape';
import type { Field, Group, ObjectShape, Shape } from '../shape';
import { leastParticleSize } from './least-size';
import { firstThatFits } from './nothing-fits';
import { branchOrder, repeat } from './occurrences';
import type { Site, Style } from './style';

/** What generates the values of an object's fields. */
interface FieldGenerator {
  readonly style: Style;
  readonly suppliesDefaults: boolean;
  generate(shape: Shape, site: Site): unknown;
}

type Entry = readonly [Field, unknown];

export function siteOfField(site: Site, name: string): Site {
  return { ...site, path: joinPath(site.path, name), names: [name, ...site.names] };
}

function isSimple(particle: Particle): boolean {
  if (particle.kind !== 'field' || particle.maxOccurs > 1) return false;
  return optionsOf(particle.shape).every(({ kind }) => kind !== 'object' && kind !== 'array');
}

/** Simple fields are served first, and the others share what is left, so a wide schema does not starve its last fields. */
function shareRoom(members: readonly Particle[], room: number): number[] {
  if (room <= 0) return members.map(() => 0);
  const simple = members.map(isSimple);
  const simpleCount = simple.filter(Boolean).length;
  const forEachOther = Math.max(room - simpleCount - 1, room / 4) / Math.max(1, members.length - simpleCount);
  return simple.map((isLeaf) => (isLeaf ? Math.min(1, room / simpleCount) : forEachOther));
}

function byName(left: Particle, right: Particle): number {
  if (left.kind !== 'field' || right.kind !== 'field') return 0;
  return left.name < right.name ? -1 : 1;
}

function roundOf(generator: FieldGenerator, group: Group, site: Site): Entry[] {
  const entriesAt = (member: Particle, index: number, room: number): Entry[] =>
    entriesOf(generator, member, { ...site, room, choices: site.choices.at(`m${index}`) });
  if (group.kind === 'choice' && group.members.length > 0) {
    return firstThatFits(branchOrder(group.members, leastParticleSize, site), (member) =>
      entriesAt(member, group.members.indexOf(member), site.room),
    );
  }
  // Where order means nothing, a document with its keys sorted must give the same samples.
  const members = group.kind === 'all' ? group.members.toSorted(byName) : group.members;
  const rooms = shareRoom(members, site.room);
  return members.flatMap((member, index) => entriesAt(member, index, rooms[index] ?? 0));
}

function entriesOf(generator: FieldGenerator, particle: Particle, site: Site): Entry[] {
  const entries: Entry[] = [];
  if (particle.kind !== 'field') {
    repeat(particle, site, generator.style, (round) => entries.push(...roundOf(generator, particle, round)));
    return entries;
  }
  const minOccurs = Math.max(particle.minOccurs, particle.defaulted && generator.suppliesDefaults ? 1 : 0);
  const maxOccurs = particle.synthetic ? minOccurs : particle.maxOccurs;
  repeat({ minOccurs, maxOccurs }, siteOfField(site, particle.name), generator.style, (occurrence) => {
    entries.push([particle, generator.generate(particle.shape, occurrence)]);
  });
  return entries;
}

function keyOf(generator: FieldGenerator, { keys }: ObjectShape, count: number, site: Site): string {
  // For a sample, `key1` says more than a word would.
  if (keys === undefined || (keys.kind === 'string' && generator.style.extreme === 0)) return `key${count}`;
  return String(generator.generate(keys, { ...site, choices: site.choices.at('key') }));
}

/** A dictionary gets a few entries; so does any open object that was refused without them. */
function addUnnamedFields(
  generator: FieldGenerator,
  shape: ObjectShape,
  site: Site,
  value: PlainObject,
): void {
  const { additional } = shape;
  if (additional === undefined) return;
  const isDictionary = shape.content.members.length === 0 && additional.kind !== 'any';
  const minOccurs = shape.accepts && site.attempt > 5 ? site.choices.integer(0, 3) : 0;
  let count = 0;
  const occurs = { minOccurs, maxOccurs: isDictionary ? Infinity : minOccurs };
  repeat(occurs, { ...site, choices: site.choices.at('more') }, generator.style, (entry) => {
    const name = keyOf(generator, shape, ++count, entry);
    setField(value, name, generator.generate(additional, { ...entry, path: joinPath(site.path, name) }));
  });
}

export function generateObject(generator: FieldGenerator, shape: ObjectShape, site: Site): PlainObject {
  const found: PlainObject = {};
  // An object that is refused may need an optional field, even where there is no room for one.
  const room =
    shape.accepts && site.attempt > 2 ? Math.max(site.room, fieldsIn(shape.content).length) : site.room;
  for (const [{ name, repeated }, value] of entriesOf(generator, shape.content, { ...site, room })) {
    const earlier = getField(found, name) as unknown[] | undefined;
    if (repeated && earlier) earlier.push(value);
    else setField(found, name, repeated ? [value] : value);
  }
  const value: PlainObject = {};
  for (const { name, repeated, synthetic } of fieldsIn(shape.content)) {
    if (Object.hasOwn(found, name)) setField(value, name, getField(found, name));
    else if (repeated && !synthetic) setField(value, name, []);
  }
  addUnnamedFields(generator, shape, site, value);
  return value;
}
