import type { TestOutcome } from '@rehearsal/report';
import { RunReport, type ReporterOptions } from '@rehearsal/testing';
import type { TestCase, TestModule, TestSuite, Vitest } from 'vitest/node';
import { failureText } from './failure-text';
import { fileKey } from './file-key';

function titlesOf({ name, parent }: TestCase | TestSuite): string[] {
  return parent.type === 'module' ? [name] : [...titlesOf(parent), name];
}

function outcomeOf(test: TestCase): TestOutcome {
  const { state, errors = [] } = test.result();
  return {
    titles: titlesOf(test),
    status: state === 'passed' || state === 'failed' ? state : 'skipped',
    failures: state === 'failed' ? errors.map(failureText) : [],
    duration: test.diagnostic()?.duration,
    startedAt: undefined,
  };
}

/** Writes one HTML file with every test's messages. List it in vitest's `reporters`. */
export class Reporter {
  readonly #options: ReporterOptions;
  #report: RunReport | undefined;

  constructor(options: ReporterOptions = {}) {
    this.#options = options;
  }

  /** @internal vitest starts its workers after this. */
  onInit(vitest: Vitest): void {
    this.#report = new RunReport(vitest.config.root, this.#options);
    this.#report.open();
    vitest.onClose(this.#report.close);
  }

  /** @internal */
  async onTestRunEnd(modules: readonly TestModule[]): Promise<void> {
    const report = this.#report;
    if (report === undefined) return;
    for (const module of modules) {
      const { moduleId, project, children } = module;
      const errors = [module, ...children.allSuites()].flatMap((suite) => suite.errors());
      const outcome = {
        name: report.nameOf(moduleId, project.name),
        tests: [...children.allTests()].map(outcomeOf),
        failure: errors.length === 0 ? undefined : errors.map(failureText).join('\n\n'),
      };
      report.add(outcome, report.gathered(fileKey(moduleId, project.name)));
    }
    process.stderr.write(await report.save());
  }
}
