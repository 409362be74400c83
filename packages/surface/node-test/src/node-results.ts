import path from 'node:path';
import type { TestEvent } from 'node:test/reporters';
import type { SpooledTest, TestOutcome } from '@rehearsal/report';
import { messageOf } from '@rehearsal/support';
import type { RunReport } from '@rehearsal/testing';

type Ended = Extract<TestEvent, { type: 'test:pass' | 'test:fail' }>;
type Failure = Error & { readonly failureType?: string };

interface FileResults {
  readonly tests: TestOutcome[];
  readonly failures: string[];
  readonly gathered: SpooledTest[];
}

function textOf(failure: Failure): string {
  const thrown = (failure.cause ?? failure) as Partial<Error>;
  return thrown.stack ?? messageOf(thrown);
}

/** A file is reported as a test that is named after it. */
function isFile({ name, file, nesting }: { name: string; file?: string; nesting: number }): boolean {
  return nesting === 0 && path.resolve(name) === file;
}

/** Makes the results of each test file out of Node's events. */
export class NodeResults {
  readonly #files = new Set<string>();
  readonly #ended: { readonly event: Ended; readonly titles: string[] }[] = [];
  readonly #output = new Map<string, string>();
  #titles: string[] = [];

  hear(event: TestEvent): void {
    if (event.type === 'test:enqueue' && isFile(event.data)) this.#files.add(path.resolve(event.data.name));
    if (event.type === 'test:start')
      this.#titles = [...this.#titles.slice(0, event.data.nesting), event.data.name];
    if (event.type === 'test:stderr') {
      const file = path.resolve(event.data.file);
      this.#output.set(file, (this.#output.get(file) ?? '') + event.data.message);
    }
    if (event.type === 'test:pass' || event.type === 'test:fail')
      this.#ended.push({ event, titles: [...this.#titles.slice(0, event.data.nesting), event.data.name] });
  }

  addTo(report: RunReport): void {
    // Without `--test`, the one file is the program itself.
    const files = this.#files.size > 0 ? [...this.#files] : process.argv.slice(1, 2);
    const unclaimed = new Map(files.map((file) => [file, report.gathered(file)]));
    const results = new Map<string, FileResults>();
    for (const { event, titles } of this.#ended) {
      const { file: place = '', details, skip, todo } = event.data;
      const isIt = (test: SpooledTest): boolean => test.titles[0] === titles.join(' > ');
      // Node says where a test was defined, which may be in a helper.
      const file = unclaimed.has(place)
        ? place
        : (files.find((one) => unclaimed.get(one)?.some(isIt)) ?? place);
      const left = unclaimed.get(file) ?? [];
      const own = results.get(file) ?? {
        tests: [],
        failures: [],
        gathered: left.filter((one) => one.titles.length === 0),
      };
      results.set(file, own);
      const failure = event.type === 'test:fail' ? (event.data.details.error as Failure) : undefined;
      if (details.type === 'suite' || isFile(event.data) || event.data.name === place) {
        if (failure && failure.failureType !== 'subtestsFailed')
          own.failures.push(
            'exitCode' in failure ? (this.#output.get(file) ?? textOf(failure)) : textOf(failure),
          );
        continue;
      }
      const status = skip || todo ? 'skipped' : failure ? 'failed' : 'passed';
      const namesakes = own.tests.filter((test) => test.titles.join(' > ') === titles.join(' > '));
      const ran = namesakes.filter((test) => test.status !== 'skipped').length;
      const index = skip ? -1 : left.findIndex((test) => isIt(test) && test.namesakes === ran);
      if (index >= 0)
        own.gathered.push({
          ...(left.splice(index, 1)[0] as SpooledTest),
          titles,
          namesakes: namesakes.length,
        });
      own.tests.push({
        titles,
        status,
        failures: failure ? [textOf(failure)] : [],
        duration: details.duration_ms,
        startedAt: undefined,
      });
    }
    for (const [file, { tests, failures, gathered }] of results)
      report.add({ name: report.nameOf(file), tests, failure: failures.join('\n\n') || undefined }, gathered);
  }
}
