import { Item } from '../messages/item';
import { compareValues, valueDifferences } from '../patterns/compare-values';
import { formatDifferences, formatPattern } from '../patterns/explain';
import { wrongSubject, type Assertion } from './assertion';

/** The item itself, or the body of a message or of a REST result. */
export function findItem(subject: unknown): Item | undefined {
  const item = subject instanceof Item ? subject : (subject as { body?: unknown } | null | undefined)?.body;
  return item instanceof Item ? item : undefined;
}

/** `expected` is a partial value, as a pattern's `body` is, or another item. */
export function matchesItem(subject: unknown, expected: unknown): Assertion {
  const item = findItem(subject);
  if (item === undefined) throw wrongSubject('toMatchItem', 'an Item, or a message with a body', subject);
  const pass = compareValues(expected, item);
  const message = (): string => {
    const { redactor } = item;
    const shown = formatPattern(expected, redactor);
    if (pass) return `Expected ${item.toString()} not to match ${shown}.`;
    return `${item.name} does not match ${shown}.\n\n${formatDifferences(valueDifferences(expected, item), redactor)}`;
  };
  return { pass, message, blamed: () => (item.message ? [item.message] : []) };
}
