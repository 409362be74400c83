import type { Violation } from '@rehearsal/core';
import { plural } from '@rehearsal/support';
import { isOptional, type ContentModel, type Counts, type Slot, type Term } from './content-model';

const SEPARATORS = { sequence: ', ', choice: ' | ', all: ' & ', leaf: '' };
const LONGEST_NOTATION = 300;

/** A term as `(a, (b | c)*, d{2,5})`. */
function notation(term: Term): string {
  const { min, max } = term;
  const body = term.slot?.key ?? `(${term.members.map(notation).join(SEPARATORS[term.kind])})`;
  if (max === 1) return min === 0 ? `${body}?` : body;
  if (max === Infinity && min < 2) return body + (min === 0 ? '*' : '+');
  return `${body}{${min === max ? min : `${min},${max === Infinity ? '' : max}`}}`;
}

function keysOf(slots: Iterable<Slot>): string {
  return [...slots].map(({ key }) => key).join(', ');
}

function atSlot(slot: Slot, message: string): Violation {
  if (slot.element) return { path: slot.key, message };
  return {
    path: '',
    message: `the content of its wildcard (an Item, or a "{namespace}name" field) ${message}`,
  };
}

function explainChoice(term: Term, present: readonly Slot[], counts: Counts, repeats: boolean): Violation[] {
  if (present.length === 0) {
    const message =
      term.first.size === 0
        ? 'needs an abstract element that has no substitute'
        : `needs one of: ${keysOf(term.first)}`;
    return [{ path: '', message }];
  }
  if (repeats) return term.members.flatMap((member) => explainTerm(member, counts, false, true));
  const readings = term.members
    .filter((member) => present.every((slot) => member.most.has(slot)))
    .map((member) => explainTerm(member, counts, true, false));
  const [closest] = readings.sort((left, right) => left.length - right.length);
  return (
    closest ?? [
      {
        path: '',
        message: `has ${keysOf(present)}, but may have only one of: ${term.members.map(notation).join(' | ')}`,
      },
    ]
  );
}

function explainTerm(term: Term, counts: Counts, isNeeded: boolean, withinRepeat: boolean): Violation[] {
  const present = [...term.most.keys()].filter((slot) => (counts[slot.index] ?? 0) > 0);
  if (present.length === 0 && (!isNeeded || isOptional(term))) return [];
  const repeats = withinRepeat || term.max > 1;
  if (term.kind === 'choice') return explainChoice(term, present, counts, repeats);
  if (term.slot === undefined)
    return term.members.flatMap((member) => explainTerm(member, counts, true, repeats));
  const count = counts[term.slot.index] ?? 0;
  if (count >= term.min) return [];
  return [
    atSlot(
      term.slot,
      term.min === 1
        ? 'is required, but missing'
        : `must occur at least ${term.min} times, but occurs ${plural(count, 'time')}`,
    ),
  ];
}

/** Why no order of these occurrences fits the model. */
export function explainCounts(model: ContentModel, counts: Counts): Violation[] {
  const violations = explainTerm(model.root, counts, true, false);
  for (const slot of model.slots) {
    const count = counts[slot.index] ?? 0;
    if (count > slot.most)
      violations.push(
        atSlot(slot, `may occur at most ${plural(slot.most, 'time')}, but occurs ${count} times`),
      );
  }
  if (violations.length > 0)
    return [...new Map(violations.map((one) => [one.path + one.message, one])).values()];
  const given = model.slots
    .filter(({ index }) => counts[index])
    .map(({ index, key }) => `${counts[index]} ${key}`);
  const wanted = notation(model.root);
  const shown = wanted.length > LONGEST_NOTATION ? `${wanted.slice(0, LONGEST_NOTATION)}...` : wanted;
  return [{ path: '', message: `has ${given.join(', ')}, which cannot be arranged as ${shown}` }];
}
