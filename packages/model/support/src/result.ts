/** What the result of every check and experiment has, beside its own details. */
export interface Result<Verdict extends string = string> {
  /** Whether it came out well, and proved something. */
  readonly passed: boolean;
  /** How it came out, in one word. */
  readonly verdict: Verdict;
  /** The verdict and its grounds, for a person. */
  readonly message: string;
  /** The message. */
  toString(): string;
}

/** @internal A result without the members that follow from the others, as it is copied and stored. */
export type FactsOf<Whole extends Result> = Omit<Whole, 'passed' | 'toString'>;

function toString(this: Result): string {
  return this.message;
}

/**
 * @internal Makes a result of plain data. What it adds is not enumerable, so that it stays out of stored files.
 * @param passing The verdict that passes, if any can.
 */
export function asResult<const Facts extends FactsOf<Result>>(
  facts: Facts,
  passing: Facts['verdict'] | undefined,
): Facts & Result<Facts['verdict']> {
  const added = { passed: { value: facts.verdict === passing }, toString: { value: toString } };
  return Object.defineProperties(facts, added) as Facts & Result<Facts['verdict']>;
}
