import { inspect } from 'node:util';
import { distance } from 'fastest-levenshtein';
import { UsageError } from './errors';

const MOST_LISTED = 12;

/** The known name that `name` is most likely a slip for. */
export function nearName(name: string, known: Iterable<string>): string | undefined {
  const wanted = name.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.max(name.length > 2 ? 2 : 1, Math.floor(name.length / 3)) + 1;
  for (const candidate of known) {
    if (Math.abs(candidate.length - name.length) >= bestDistance) continue;
    const apart = distance(wanted, candidate.toLowerCase());
    if (apart < bestDistance && apart < Math.max(name.length, candidate.length)) {
      best = candidate;
      bestDistance = apart;
    }
  }
  return best;
}

/** A sentence to end an error with: the near name, or else the names that exist. */
export function suggest(name: string, known: Iterable<string>): string {
  const names = [...new Set(known)];
  const near = nearName(name, names);
  if (near !== undefined) return `Did you mean "${near}"?`;
  if (names.length === 0) return 'There are none.';
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '';
  return `Expected one of: ${names.slice(0, MOST_LISTED).join(', ')}${more}.`;
}

/** Refuses a misspelt option, which plain JavaScript would let pass unnoticed. */
export function checkOptionNames(owner: string, options: object, known: readonly string[]): void {
  const given: unknown = options;
  const isMissing = given === undefined || given === null;
  if (isMissing || ['number', 'string', 'boolean'].includes(typeof given)) {
    const shown = isMissing ? String(given) : `a ${typeof given}`;
    throw new UsageError(`${owner} takes its options as an object with ${known.join(', ')}, not ${shown}.`);
  }
  for (const name of Object.keys(options)) {
    if (!known.includes(name))
      throw new UsageError(`${owner} has no option "${name}". ${suggest(name, known)}`);
  }
}

/** Refuses anything but one of `choices`. */
export function checkChoice<Choice extends string>(
  name: string,
  value: Choice,
  choices: readonly Choice[],
): Choice {
  if (choices.includes(value)) return value;
  throw new UsageError(`${name} cannot be ${inspect(value)}. ${suggest(String(value), choices)}`);
}
