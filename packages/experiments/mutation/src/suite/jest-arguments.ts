import { escapeRegExp, UsageError } from '@rehearsal/support';

const NAME_PATTERN = /^(-t|--testNamePattern|--test-name-pattern)(=|$)/;
const UNSUITABLE =
  /^(-u|--update-?snapshot|--watch(-?all)?|--only-?failures|-f|--filter|--list-?tests)(=|$)/i;

/** Short enough for any system's command line. */
const LONGEST_PATTERN = 20_000;

export function checkJestArguments(words: readonly string[]): void {
  const word = words.find((one) => UNSUITABLE.test(one) && !one.endsWith('=false'));
  if (word !== undefined)
    throw new UsageError(`jest cannot be given ${word} here: it is run again for each mutant.`);
}

/** The user's arguments, narrowed to the tests of these names. */
export function narrowedTo(words: readonly string[], names: readonly string[]): readonly string[] {
  const escaped = [...new Set(names)].map((name) => escapeRegExp(name).replaceAll('\0', '\\0'));
  const pattern = `^(${escaped.join('|')})$`;
  if (pattern.length > LONGEST_PATTERN) return words;
  const isValue = (index: number): boolean => NAME_PATTERN.exec(words[index - 1] ?? '')?.[2] === '';
  return [
    ...words.filter((word, index) => !NAME_PATTERN.test(word) && !isValue(index)),
    `--testNamePattern=${pattern}`,
  ];
}
