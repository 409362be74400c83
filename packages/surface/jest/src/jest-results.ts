import type { FileOutcome, TestOutcome } from '@rehearsal/report';

// The parts of jest's own types that the reporter reads.

export interface JestFile {
  readonly path: string;
  readonly context: {
    readonly config: {
      readonly setupFilesAfterEnv: string[];
      readonly displayName?: { readonly name: string };
    };
  };
}

interface JestTestResult {
  readonly ancestorTitles: readonly string[];
  readonly title: string;
  readonly status: string;
  readonly failureMessages: readonly string[];
  readonly duration?: number | null;
  readonly startAt?: number | null;
}

export interface JestFileResult {
  readonly testResults: readonly JestTestResult[];
  readonly testExecError?: { readonly message?: string; readonly stack?: string | null };
  readonly failureMessage?: string | null;
}

function toTestOutcome(test: JestTestResult): TestOutcome {
  const { ancestorTitles, title, status, failureMessages, duration, startAt } = test;
  return {
    titles: [...ancestorTitles, title],
    status: status === 'passed' || status === 'failed' ? status : 'skipped',
    failures: failureMessages,
    duration: duration ?? undefined,
    startedAt: startAt ?? undefined,
  };
}

export function toFileOutcome(name: string, result: JestFileResult): FileOutcome {
  const { testResults, testExecError: error, failureMessage } = result;
  return {
    name,
    tests: testResults.map(toTestOutcome),
    failure: error && ((testResults.length === 0 && failureMessage) || error.stack || error.message || ''),
  };
}
