import { UsageError } from '@rehearsal/support';
import { needsBodies } from '../messages/beyond-spans';
import { Item } from '../messages/item';
import { Message } from '../messages/message';
import { compareValues, valueDifferences } from '../patterns/compare-values';
import { formatDifferences, formatPattern } from '../patterns/explain';
import type { Redactor } from '../secrets/redactor';
import { Recording } from '../trace/recording';
import { whyNever } from '../vocabulary/why-never';
import { wrongSubject, type Assertion } from './assertion';

/** The item itself, or the body of a message or of a REST result. */
export function findItem(subject: unknown): Item | undefined {
  const item = subject instanceof Item ? subject : (subject as { body?: unknown } | null | undefined)?.body;
  return item instanceof Item ? item : undefined;
}

/** The message whose whole body the item is. */
export function messageWith(item: Item | undefined): Message | undefined {
  return item?.message instanceof Message ? item.message : undefined;
}

/** A negation that names a field which the message's body cannot have would always pass. */
function checkNames(message: Message, body: unknown, redactor: Redactor): void {
  const { vocabulary, messages: seen } = Recording.of(message);
  if (!vocabulary) return;
  const { to, from, operation, kind, stream } = message;
  const problem = whyNever(
    { to, from, operation, kind, body, ...(stream && { stream }) },
    { vocabulary, seen, isEarly: false },
  );
  if (problem !== undefined)
    throw new UsageError(`No item can match ${formatPattern(body, redactor)}: ${problem}`);
}

/** `expected` is a partial value, as a pattern's `body` is, or another item. */
export function matchesItem(subject: unknown, expected: unknown, isNegated = false): Assertion {
  if (subject instanceof Message && subject.span !== undefined) throw needsBodies('toMatchItem');
  const item = findItem(subject);
  if (item === undefined) throw wrongSubject('toMatchItem', 'an Item, or a message with a body', subject);
  const pass = compareValues(expected, item);
  const owner = messageWith(item);
  if (owner && isNegated && !pass) checkNames(owner, expected, item.redactor);
  const message = (): string => {
    const { redactor } = item;
    const shown = formatPattern(expected, redactor);
    if (pass) return `Expected ${item.toString()} not to match ${shown}.`;
    return `${item.name} does not match ${shown}.\n\n${formatDifferences(valueDifferences(expected, item), redactor)}`;
  };
  return { pass, message, blamed: () => (owner ? [owner] : []) };
}
