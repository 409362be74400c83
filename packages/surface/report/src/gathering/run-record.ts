import { groupBy } from '@rehearsal/metamorphic';
import type { Entry, ModelView, Status } from '../report-data';
import { coverageEntries } from '../views/coverage-entries';
import { blameSetUp } from './blame-set-up';
import { failureText } from './failure-text';
import type { SpooledTest } from './spool';
import { pack, unpack } from './to-detail';

/** What the test runner says of a test. */
export interface TestOutcome {
  readonly titles: readonly string[];
  readonly status: Status;
  readonly failures: readonly string[];
  readonly duration: number | undefined;
  readonly startedAt: number | undefined;
}

export interface FileOutcome {
  readonly name: string;
  readonly tests: readonly TestOutcome[];
  /** Why the file failed, apart from its tests. */
  readonly failure: string | undefined;
}

function packFailures(failures: readonly string[]): Pick<Entry, 'packed'> {
  return failures.length === 0 ? {} : pack({ failures: failures.map((text) => failureText(text)) });
}

/** Joins the runner's results to what the workers saw. */
export class RunRecord {
  readonly #entries: Entry[] = [];
  readonly #models: ModelView[] = [];

  get entries(): Entry[] {
    const byFile = this.#entries.toSorted((one, other) => one.group.localeCompare(other.group));
    return [...coverageEntries(this.#models), ...byFile];
  }

  add({ name: group, tests, failure }: FileOutcome, spooled: readonly SpooledTest[]): void {
    const byPlace = groupBy(spooled, ({ titles, namesakes }) => JSON.stringify([titles, namesakes]));
    const counts = new Map<string, number>();
    const take = (
      titles: readonly string[],
      start?: number,
    ): Pick<Entry, 'remark' | 'packed'> | undefined => {
      const namesakes = counts.get(JSON.stringify(titles)) ?? 0;
      counts.set(JSON.stringify(titles), namesakes + 1);
      const attempts = byPlace.get(JSON.stringify([titles, namesakes]));
      const test = attempts?.findLast(({ startedAt }) => start === undefined || startedAt === start);
      this.#models.push(...(test?.models ?? []));
      return test && { remark: test.remark, packed: test.packed };
    };

    if (failure !== undefined)
      this.#entries.push({
        title: 'The test file failed',
        group,
        status: 'failed',
        ...packFailures([failure]),
      });
    for (const { titles, status, duration, failures, startedAt } of tests) {
      const content = take(titles, startedAt) ?? packFailures(failures);
      this.#entries.push({ title: titles.join(' › '), group, status, duration, ...content });
    }
    const between = take([]);
    if (between === undefined) return;
    const failures = [failure ?? [], ...tests.map((test) => test.failures)].flat();
    const content =
      failures.length > 0 && between.packed ? pack(blameSetUp(unpack(between.packed), failures)) : between;
    this.#entries.push({ title: 'Set-up and tear-down', group, status: 'info', ...content });
  }
}
