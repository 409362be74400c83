import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import {
  checkReportFile,
  DEFAULT_MESSAGE_LIMIT,
  DEFAULT_REPORT_FILE,
  RunRecord,
  saveReport,
  Spool,
  type FileOutcome,
  type SpooledTest,
  type SpoolSettings,
} from '@rehearsal/report';
import { checkCount, checkOptionNames, makeTemporaryFolder, messageOf } from '@rehearsal/support';
import { SETTINGS_VARIABLE } from './settings-variable';

export interface ReporterOptions {
  /** From the project's root. Default: `.rehearsal/report.html`. */
  readonly outputFile?: string | undefined;
  /** Default: the name of the project's root. */
  readonly title?: string | undefined;
  /** For each test. Of more, the start, the end and the marked messages are shown. Default: 10,000. */
  readonly maxMessages?: number | undefined;
}

/** What a runner's reporter does: asks the tests' processes to gather, and joins that to their results. */
export class RunReport {
  readonly #file: string;
  readonly #title: string;
  readonly #limit: number;
  #settings: SpoolSettings | undefined;
  #record = new RunRecord();

  constructor(
    private readonly root: string,
    options: ReporterOptions = {},
  ) {
    checkOptionNames('The reporter', options, ['outputFile', 'title', 'maxMessages']);
    const file = checkReportFile(options.outputFile ?? DEFAULT_REPORT_FILE);
    this.#file = path.resolve(root, file.replace(/^<rootDir>[\\/]/, ''));
    this.#title = String(options.title ?? path.basename(root));
    this.#limit = checkCount('maxMessages', options.maxMessages ?? DEFAULT_MESSAGE_LIMIT);
  }

  /** Processes that start from now on gather, until `close`. */
  open(): void {
    this.#settings ??= { folder: makeTemporaryFolder('report'), limit: this.#limit };
    process.env[SETTINGS_VARIABLE] = JSON.stringify(this.#settings);
    process.off('exit', this.close).on('exit', this.close);
  }

  readonly close = (): void => {
    if (this.#settings === undefined) return;
    process.off('exit', this.close);
    delete process.env[SETTINGS_VARIABLE];
    rmSync(this.#settings.folder, { recursive: true, force: true });
    this.#settings = undefined;
  };

  /** What the report calls a test file. */
  nameOf(file: string, project?: string): string {
    return (project ? `${project}: ` : '') + path.relative(this.root, file).replaceAll(path.sep, '/');
  }

  gathered(file: string): SpooledTest[] {
    return this.#settings ? new Spool(this.#settings, file).read() : [];
  }

  add(outcome: FileOutcome, gathered: readonly SpooledTest[]): void {
    this.#record.add(outcome, gathered);
  }

  /** Writes what was added, and is ready for the next run of a watch session. Gives the line to print. */
  async save(): Promise<string> {
    const { entries } = this.#record;
    this.#record = new RunRecord();
    try {
      if (this.#settings) {
        rmSync(this.#settings.folder, { recursive: true, force: true });
        mkdirSync(this.#settings.folder, { mode: 0o700 });
      }
      return `\nReport: ${await saveReport(this.#file, this.#title, entries)}\n`;
    } catch (error) {
      return `\nThere is no report. ${messageOf(error)}\n`;
    }
  }
}
