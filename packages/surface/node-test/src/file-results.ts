import type { SpooledTest, TestOutcome } from '@rehearsal/report';

/** The results of one test file, and what its process gathered, under the places that the report knows. */
export class FileResults {
  readonly tests: TestOutcome[] = [];
  readonly failures: string[] = [];
  readonly gathered: SpooledTest[] = [];
  /** By how many namesakes ran before, and the full name. */
  readonly #unclaimed = new Map<string, SpooledTest>();
  readonly #counts = new Map<string, { readonly all: number; readonly ran: number }>();

  constructor(gathered: readonly SpooledTest[]) {
    for (const test of gathered) {
      if (test.titles.length === 0) this.gathered.push(test);
      else this.#unclaimed.set(`${test.namesakes} ${test.titles[0]}`, test);
    }
  }

  /** Whether its process ran a further test with these titles. */
  awaits(titles: readonly string[]): boolean {
    const name = titles.join(' > ');
    return this.#unclaimed.has(`${this.#counts.get(name)?.ran ?? 0} ${name}`);
  }

  add(outcome: TestOutcome, hasRun: boolean): void {
    const name = outcome.titles.join(' > ');
    const { all, ran } = this.#counts.get(name) ?? { all: 0, ran: 0 };
    const own = hasRun && this.#unclaimed.get(`${ran} ${name}`);
    if (own) this.gathered.push({ ...own, titles: outcome.titles, namesakes: all });
    this.#counts.set(name, { all: all + 1, ran: ran + Number(hasRun) });
    this.tests.push(outcome);
  }
}
