import { escapeRegExp, UsageError } from '@rehearsal/support';

const NAME_PATTERN = /^(-t|--testNamePattern|--test-name-pattern)(=|$)/;

/** Short enough for any system's command line. */
const LONGEST_PATTERN = 20_000;

export function refuseArguments(runner: string, words: readonly string[], unsuitable: RegExp): void {
  const word = words.find((one) => unsuitable.test(one.split('=')[0] ?? '') && !one.endsWith('=false'));
  if (word !== undefined)
    throw new UsageError(`${runner} cannot be given ${word} here: it is run again for each mutant.`);
}

/** The user's arguments, narrowed by `option` to the tests of these names, if there are any. */
export function narrowedTo(
  words: readonly string[],
  option: string,
  names: readonly string[] | undefined,
): readonly string[] {
  if (names === undefined) return words;
  const escaped = [...new Set(names)].map((name) => escapeRegExp(name).replaceAll('\0', '\\0'));
  const pattern = `^(${escaped.join('|')})$`;
  if (pattern.length > LONGEST_PATTERN) return words;
  const isValue = (index: number): boolean => NAME_PATTERN.exec(words[index - 1] ?? '')?.[2] === '';
  return [
    ...words.filter((word, index) => !NAME_PATTERN.test(word) && !isValue(index)),
    `${option}=${pattern}`,
  ];
}

export function bailOption(words: readonly string[], bail: boolean | undefined): string[] {
  return bail && !words.some((word) => /^(-b|--bail)\b/.test(word)) ? ['--bail=1'] : [];
}
