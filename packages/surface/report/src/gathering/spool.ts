import { createHash, randomUUID } from 'node:crypto';
import type * as Fs from 'node:fs';
import path from 'node:path';
import { loadOutsideSandbox, messageOf } from '@rehearsal/support';
import type { Observation } from '../observation';
import type { Entry, ModelView } from '../report-data';
import { failureText } from './failure-text';
import { pack, toDetail } from './to-detail';

export interface SpoolSettings {
  readonly folder: string;
  readonly limit: number;
}

/** Which test of a file. */
export interface TestPlace {
  /** Those of its `describe` blocks, then its own. None for what happened between the tests. */
  readonly titles: readonly string[];
  /** How many earlier tests have the same titles. */
  readonly namesakes: number;
  /** Tells retries apart, and projects that run the same file. */
  readonly startedAt?: number | null | undefined;
}

export interface SpooledTest extends TestPlace, Pick<Entry, 'remark' | 'packed'> {
  readonly models: readonly ModelView[];
}

/** A full disk or a kill leaves part of a line, which must not cost the rest of the report. */
function wholeTestIn(line: string): SpooledTest[] {
  try {
    return [JSON.parse(line) as SpooledTest];
  } catch {
    return [];
  }
}

/** A temporary folder through which workers hand the reporter what they saw in one test file, already redacted. */
export class Spool {
  // A test may have mocked the file system.
  readonly #fs = loadOutsideSandbox<typeof Fs>('node:fs');
  readonly #prefix: string;
  readonly #writer = randomUUID();

  constructor(
    private readonly settings: SpoolSettings,
    testFile: string,
  ) {
    this.#prefix = createHash('sha256').update(testFile).digest('hex').slice(0, 24);
  }

  /** Never throws, since a report must not change the result of a test. */
  write(place: TestPlace, observations: readonly Observation[], thrown: readonly unknown[]): void {
    const { folder, limit } = this.settings;
    const append = (test: SpooledTest): void =>
      this.#fs.appendFileSync(
        path.join(folder, `${this.#prefix}-${this.#writer}`),
        `\n${JSON.stringify(test)}`,
      );
    try {
      const detail = toDetail(observations, { thrown, limit });
      append({
        ...place,
        ...pack(detail),
        models: detail.models?.map((model) => ({ ...model, deviations: [] })) ?? [],
      });
    } catch (error) {
      const problem = `The report could not gather this test's messages: ${messageOf(error)}`;
      try {
        append({
          ...place,
          ...pack({ failures: [...thrown, problem].map((error) => failureText(error)) }),
          models: [],
        });
      } catch {
        process.emitWarning(problem);
      }
    }
  }

  read(): SpooledTest[] {
    const { folder } = this.settings;
    return this.#fs
      .readdirSync(folder)
      .filter((name) => name.startsWith(this.#prefix))
      .flatMap((name) => this.#fs.readFileSync(path.join(folder, name), 'utf8').split('\n'))
      .flatMap(wholeTestIn);
  }
}
