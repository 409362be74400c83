import { execFile } from 'node:child_process';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';

const root = path.resolve(__dirname, '../..');

export interface TestOutcome {
  readonly title: string;
  readonly status: string;
  /** What jest prints of its failures. */
  readonly failure: string;
}

export interface FileOutcome {
  readonly file: string;
  /** What jest prints of all that failed in it, its hooks too. */
  readonly failure: string;
  readonly tests: TestOutcome[];
}

interface JestOutput {
  readonly testResults: {
    readonly name: string;
    readonly message: string;
    readonly assertionResults: { title: string; status: string; failureMessages: string[] }[];
  }[];
}

/** Runs the test files under a folder of this package in a jest of their own, which must exit by itself. */
export function runJestFiles(folder: string, ...jestArguments: string[]): Promise<FileOutcome[]> {
  const config = {
    rootDir: root,
    roots: [folder],
    testTimeout: 60_000,
    transform: { '\\.ts$': '@swc/jest' },
  };
  const program = [
    path.join(root, 'node_modules/jest/bin/jest.js'),
    '--json',
    '--config',
    JSON.stringify(config),
  ];
  return new Promise((resolve, reject) => {
    execFile(
      process.execPath,
      [...program, ...jestArguments],
      { cwd: root, timeout: 120_000 },
      (error, stdout, stderr) => {
        const files = stdout === '' || error?.killed ? [] : (JSON.parse(stdout) as JestOutput).testResults;
        if (files.every(({ assertionResults }) => assertionResults.length === 0))
          reject(new Error(`jest ran no test, or did not exit.\n${stderr}`));
        resolve(
          files.map(({ name, message, assertionResults }) => ({
            file: name,
            failure: stripVTControlCharacters(message),
            tests: assertionResults.map(({ title, status, failureMessages }) => ({
              title,
              status,
              failure: stripVTControlCharacters(failureMessages.join('\n')),
            })),
          })),
        );
      },
    );
  });
}

export async function runJest(folder: string, ...jestArguments: string[]): Promise<TestOutcome[]> {
  return (await runJestFiles(folder, ...jestArguments)).flatMap(({ tests }) => tests);
}
