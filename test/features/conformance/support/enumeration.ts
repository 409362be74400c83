import { Trace } from 'choreo-rehearsal';

/** A message: an operation, or the index of the request that it answers. */
export type Letter = string | number;

/** Every beginning of a run, up to some length, and whether it is a whole run. */
export type Runs = Map<string, boolean>;

export const LONGEST = 6;

/** Few, so that models use one in several places. Capitals are two-way. */
export const ROUTES: Readonly<Record<string, string>> = {
  a: 'A>B',
  b: 'B>C',
  c: 'C>A',
  d: 'A>B',
  X: 'A<>C',
  Y: 'B<>A',
};

export function verdictBy(runs: Runs, word: readonly Letter[]): string {
  const wrong = word.findIndex((_, at) => !runs.has(word.slice(0, at + 1).join()));
  if (wrong >= 0) return `deviates at ${wrong + 1}`;
  return runs.get(word.join()) ? 'conforms' : 'incomplete';
}

export function wordsOf(runs: Runs): Letter[][] {
  return [...runs.keys()].map((key) =>
    key === '' ? [] : key.split(',').map((letter) => (/\d/.test(letter) ? Number(letter) : letter)),
  );
}

/** The word with each message dropped, doubled, swapped with the next, replaced, or followed by another. */
export function alterations(word: readonly Letter[], letters: readonly Letter[]): Letter[][] {
  const altered = word.flatMap((letter, at) => [
    word.toSpliced(at, 1),
    word.toSpliced(at, 0, letter),
    word.toSpliced(at, 2, ...word.slice(at, at + 2).reverse()),
    ...letters.flatMap((other) => [word.with(at, other), word.toSpliced(at + 1, 0, other)]),
  ]);
  const isWellFormed = (one: Letter[]): boolean =>
    one.every(
      (letter, at) => typeof letter === 'string' || (letter < at && /[A-Z]/.test(String(one[letter]))),
    );
  return [[...word], ...altered].filter((one) => one.length <= LONGEST && isWellFormed(one));
}

export function toTrace(word: readonly Letter[]): Trace {
  return Trace.from(
    word.map((letter) => {
      if (typeof letter === 'number') return { kind: 'response', answers: letter + 1 };
      const [from, to] = ROUTES[letter]?.split(/<?>/) ?? [];
      return { from, to, operation: letter };
    }),
  );
}
