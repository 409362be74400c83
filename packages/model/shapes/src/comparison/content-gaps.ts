import { allowsCounts, fieldsIn, type Counts, type Particle } from '../content-model';
import type { Group } from '../shape';
import { gap, type Gap } from './gap';

const MOST_CASES = 2000;

function outlineOf(particle: Particle): string {
  const inner =
    particle.kind === 'field'
      ? JSON.stringify(particle.name)
      : `${particle.kind}(${particle.members.map(outlineOf).join()})`;
  return `${inner}${particle.minOccurs}-${particle.maxOccurs}`;
}

function has(particle: Particle, name: string): boolean {
  return fieldsIn(particle).some((field) => field.name === name);
}

/** The occurrences in the smallest content that has the `wanted` fields, as far as they can stand together. */
function smallestWith(particle: Particle, wanted: readonly string[]): string[] {
  const isWanted = (member: Particle): boolean => wanted.some((name) => has(member, name));
  const rounds = Math.max(Math.min(particle.minOccurs, MOST_CASES), Number(isWanted(particle)));
  if (rounds === 0) return [];
  if (particle.kind === 'field') return Array<string>(rounds).fill(particle.name);
  const branches = particle.members.filter(isWanted).slice(0, particle.maxOccurs);
  const members =
    particle.kind !== 'choice'
      ? particle.members
      : branches.length > 0
        ? branches
        : particle.members.slice(0, 1);
  const round = members.flatMap((member) => smallestWith(member, wanted));
  return Array.from(
    { length: particle.kind === 'choice' ? Math.ceil(rounds / members.length) || 0 : rounds },
    () => round,
  ).flat();
}

function* casesOf(names: readonly string[]): Generator<string[]> {
  yield [];
  for (const name of names) yield [name];
  yield [...names];
  for (const [index, name] of names.entries())
    for (const other of names.slice(index + 1)) yield [name, other];
}

/** Fields that may stand together, or alone, in one content and not in the other. */
function combinationGaps(narrow: Group, wide: Group): Gap[] {
  const names = [...new Set(fieldsIn(narrow).map(({ name }) => name))];
  let tried = 0;
  for (const wanted of casesOf(names)) {
    if (++tried > MOST_CASES) break;
    const counts = new Map<string, number>();
    for (const name of smallestWith(narrow, wanted)) counts.set(name, (counts.get(name) ?? 0) + 1);
    if (allowsCounts(narrow, counts) && !allowsCounts(wide, counts))
      return [gap(describeCase(counts), 'does not allow that combination')];
  }
  return [];
}

function describeCase(counts: Counts): string {
  return counts.size === 0 ? 'no fields at all' : `just ${[...counts.keys()].join(' with ')}`;
}

/** Whether an element `first` may come anywhere before an element `second`. */
function mayPrecede(particle: Particle, first: string, second: string): boolean {
  if (particle.kind === 'field' || !has(particle, first) || !has(particle, second)) return false;
  if (particle.maxOccurs > 1 || particle.members.some((member) => mayPrecede(member, first, second)))
    return true;
  const earliest = particle.members.findIndex((member) => has(member, first));
  const latest = particle.members.findLastIndex((member) => has(member, second));
  return particle.kind === 'all' ? earliest !== latest : particle.kind === 'sequence' && earliest < latest;
}

/** The first pair of elements whose order differs. */
export function orderGaps(narrow: Group, wide: Group): Gap[] {
  if (outlineOf(narrow) === outlineOf(wide)) return [];
  const elements = fieldsIn(narrow).filter(({ name, synthetic }) => !synthetic && !/^[@#]/.test(name));
  const names = [...new Set(elements.map(({ name }) => name))];
  for (const first of names) {
    const second = names.find(
      (name) =>
        name !== first &&
        !mayPrecede(wide, first, name) &&
        mayPrecede(wide, name, first) &&
        mayPrecede(narrow, first, name),
    );
    if (second !== undefined) return [gap(`${first} before ${second}`, `requires ${second} before ${first}`)];
  }
  return [];
}

function isFlat(group: Group): boolean {
  const isPlain = group.kind !== 'choice' && group.minOccurs === 1 && group.maxOccurs === 1;
  return isPlain && group.members.every((member) => member.kind === 'field' || isFlat(member));
}

/** What is left to differ when each field's own count is fine: choices, and groups that come and go together. */
export function groupingGaps(narrow: Group, wide: Group): Gap[] {
  return isFlat(wide) || outlineOf(narrow) === outlineOf(wide) ? [] : combinationGaps(narrow, wide);
}
