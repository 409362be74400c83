import { formatValue, UsageError } from '@rehearsal/support';

/** For an option that is one of two words, of which the first is the default. */
export function checkWord<Word extends string>(
  option: string,
  given: Word | undefined,
  usual: Word,
  other: Word,
): Word {
  if (given === undefined || given === usual || given === other) return given ?? usual;
  throw new UsageError(`${option} is "${usual}" or "${other}", not ${formatValue(given, 80)}.`);
}
