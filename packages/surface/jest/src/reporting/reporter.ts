import { rmSync } from 'node:fs';
import path from 'node:path';
import {
  checkReportFile,
  DEFAULT_MESSAGE_LIMIT,
  DEFAULT_REPORT_FILE,
  RunRecord,
  saveReport,
  Spool,
  type SpoolSettings,
} from '@rehearsal/report';
import { checkCount, checkOptionNames, entryFile, makeTemporaryFolder, messageOf } from '@rehearsal/support';
import { toFileOutcome, type JestFile, type JestFileResult } from './jest-results';
import { SETTINGS_VARIABLE } from './settings-variable';

export interface ReporterOptions {
  /** From jest's `rootDir`. Default: `.rehearsal/report.html`. */
  readonly outputFile?: string | undefined;
  /** Default: the name of jest's `rootDir`. */
  readonly title?: string | undefined;
  /** For each test. Of more, the start, the end and the marked messages are shown. Default: 10,000. */
  readonly maxMessages?: number | undefined;
}

/** Writes one HTML file with every test's messages. List it in jest's `reporters`. */
export class Reporter {
  readonly #root: string;
  readonly #file: string;
  readonly #title: string;
  readonly #limit: number;
  #run:
    { readonly settings: SpoolSettings; readonly record: RunRecord; readonly end: () => void } | undefined;

  constructor({ rootDir }: { readonly rootDir: string }, options: ReporterOptions = {}) {
    checkOptionNames('The reporter', options, ['outputFile', 'title', 'maxMessages']);
    const file = checkReportFile(options.outputFile ?? DEFAULT_REPORT_FILE);
    this.#root = rootDir;
    this.#file = path.resolve(rootDir, file.replace(/^<rootDir>[\\/]/, ''));
    this.#title = String(options.title ?? path.basename(rootDir));
    this.#limit = checkCount('maxMessages', options.maxMessages ?? DEFAULT_MESSAGE_LIMIT);
  }

  /** @internal jest starts its workers after this, so they inherit the variable. */
  onRunStart(): void {
    const settings = { folder: makeTemporaryFolder('report'), limit: this.#limit };
    const end = (): void => {
      process.off('exit', end);
      delete process.env[SETTINGS_VARIABLE];
      rmSync(settings.folder, { recursive: true, force: true });
    };
    process.on('exit', end);
    process.env[SETTINGS_VARIABLE] = JSON.stringify(settings);
    this.#run = { settings, record: new RunRecord(), end };
  }

  /** @internal A reporter runs outside the tests, so it adds the set-up file that listens inside them. */
  onTestFileStart({ context }: JestFile): void {
    const [files, hooks] = [context.config.setupFilesAfterEnv, entryFile('report-hooks')];
    if (!files.includes(hooks)) files.unshift(hooks);
  }

  /** @internal */
  onTestFileResult(file: JestFile, result: JestFileResult): void {
    this.#run?.record.add(
      toFileOutcome(file, result, this.#root),
      new Spool(this.#run.settings, file.path).read(),
    );
  }

  /** @internal */
  async onRunComplete(): Promise<void> {
    if (this.#run === undefined) return;
    const { record, end } = this.#run;
    this.#run = undefined;
    end();
    try {
      process.stderr.write(`\nReport: ${await saveReport(this.#file, this.#title, record.entries)}\n`);
    } catch (error) {
      process.stderr.write(`\nThere is no report. ${messageOf(error)}\n`);
    }
  }
}
