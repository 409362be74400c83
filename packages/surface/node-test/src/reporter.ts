import { Transform, type TransformCallback } from 'node:stream';
import type { TestEvent } from 'node:test/reporters';
import { RunReport, type ReporterOptions } from '@rehearsal/testing';
import { NodeResults } from './node-results';

/** Writes one HTML file with every test's messages. Name it in Node's `--test-reporter`. */
export class Reporter extends Transform {
  readonly #report: RunReport;
  #results = new NodeResults();

  constructor(options: ReporterOptions = {}) {
    super({ writableObjectMode: true });
    this.#report = new RunReport(process.cwd(), options);
    this.#report.open();
  }

  /** @internal */
  override _transform(event: TestEvent, _: string, done: TransformCallback): void {
    if (event.type === 'test:watch:drained') return this._flush(done);
    this.#results.hear(event);
    done();
  }

  /** @internal */
  override _flush(done: TransformCallback): void {
    this.#results.addTo(this.#report);
    this.#results = new NodeResults();
    this.#report.save().then((line) => done(null, line), done);
  }
}
