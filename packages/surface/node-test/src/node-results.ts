import path from 'node:path';
import type { TestEvent } from 'node:test/reporters';
import { messageOf } from '@rehearsal/support';
import type { RunReport } from '@rehearsal/testing';
import { FileResults } from './file-results';

type Ended = Extract<TestEvent, { type: 'test:pass' | 'test:fail' }>;
type Failure = Error & { readonly failureType?: string };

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
    const names = this.#files.size > 0 ? [...this.#files] : process.argv.slice(1, 2);
    const files = new Map(names.map((name) => [name, new FileResults(report.gathered(name))]));
    for (const { event, titles } of this.#ended) {
      const { file: place = '', name, details, skip, todo } = event.data;
      // Node says where a test was defined, which may be in a helper.
      let file = files.get(place) ?? [...files.values()].find((one) => one.awaits(titles));
      if (file === undefined) files.set(place, (file = new FileResults([])));
      const failure: Failure | undefined = event.type === 'test:fail' ? event.data.details.error : undefined;
      const failures = failure ? [('exitCode' in failure && this.#output.get(place)) || textOf(failure)] : [];
      if (details.type === 'suite' || isFile(event.data) || name === place) {
        if (failure?.failureType !== 'subtestsFailed') file.failures.push(...failures);
      } else {
        const status = skip || todo ? 'skipped' : failure ? 'failed' : 'passed';
        file.add({ titles, status, failures, duration: details.duration_ms, startedAt: undefined }, !skip);
      }
    }
    for (const [name, { tests, failures, gathered }] of files)
      report.add({ name: report.nameOf(name), tests, failure: failures.join('\n\n') || undefined }, gathered);
  }
}
