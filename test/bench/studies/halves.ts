import fc from 'fast-check';

const SEED = 2020;

export interface Halves<Mutant> {
  /** Those that may be looked at while relations are written. */
  readonly seen: readonly Mutant[];
  readonly heldBack: readonly Mutant[];
}

/** The same split on every run. Each half keeps the mutants' order. */
export function halvesOf<Mutant>(mutants: readonly Mutant[]): Halves<Mutant> {
  const size = Math.floor(mutants.length / 2);
  const subsets = fc.noBias(fc.subarray([...mutants], { minLength: size, maxLength: size }));
  const [seen = []] = fc.sample(subsets, { seed: SEED, numRuns: 1 });
  return { seen, heldBack: mutants.filter((mutant) => !seen.includes(mutant)) };
}
