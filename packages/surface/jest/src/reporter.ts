import { entryFile } from '@rehearsal/support';
import { RunReport, type ReporterOptions } from '@rehearsal/testing';
import { toFileOutcome, type JestFile, type JestFileResult } from './jest-results';

/** Writes one HTML file with every test's messages. List it in jest's `reporters`. */
export class Reporter {
  readonly #report: RunReport;

  constructor({ rootDir }: { readonly rootDir: string }, options: ReporterOptions = {}) {
    this.#report = new RunReport(rootDir, options);
  }

  /** @internal jest starts its workers after this. */
  onRunStart(): void {
    this.#report.open();
  }

  /** @internal A reporter runs outside the tests, so it adds the set-up file that listens inside them. */
  onTestFileStart({ context }: JestFile): void {
    const [files, hooks] = [context.config.setupFilesAfterEnv, entryFile('report-hooks')];
    if (!files.includes(hooks)) files.unshift(hooks);
  }

  /** @internal */
  onTestFileResult({ path, context }: JestFile, result: JestFileResult): void {
    const name = this.#report.nameOf(path, context.config.displayName?.name);
    this.#report.add(toFileOutcome(name, result), this.#report.gathered(path));
  }

  /** @internal */
  async onRunComplete(): Promise<void> {
    process.stderr.write(await this.#report.save());
    this.#report.close();
  }
}
