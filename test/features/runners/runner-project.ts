import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { readReport, ROOT, type ReadEntry } from '../report/reported-run';

export const RUNNERS = ['jest', 'vitest', 'node-test'] as const;
export type RunnerName = (typeof RUNNERS)[number];

export interface Ran {
  readonly code: unknown;
  readonly printed: string;
  /** By title, what the runner itself says: `passed`, `skipped`, or the failure. */
  readonly outcomes: Record<string, string>;
  readonly report: ReadEntry[];
}

const OURS = '{ ScalabilityTest, Suite, useChoreography, useSpanReceiver }';
const MAIN =
  '{ assertRole, Broker, Choreography, MockResponse, respondsTo, Role, Service, WSClient, WSMock }';
const HOOKS = 'afterEach, beforeEach, describe, test';

const HEADERS = {
  jest: `const { afterAll, beforeAll, expect, jest, ${HOOKS} } = require('@jest/globals');
    const fakeTimers = () => (jest.useFakeTimers(), () => jest.useRealTimers());
    const main = require('choreo-rehearsal'); const ${MAIN} = main; const ${OURS} = require('choreo-rehearsal/jest');
    const together = (name, tests) => describe(name, () => tests(test.concurrent));`,
  vitest: `import { afterAll, beforeAll, expect, vi, ${HOOKS} } from 'vitest';
    const fakeTimers = () => (vi.useFakeTimers(), () => vi.useRealTimers());
    import * as main from 'choreo-rehearsal'; const ${MAIN} = main; import ${OURS} from 'choreo-rehearsal/vitest';
    const together = (name, tests) => describe.concurrent(name, () => tests(test));`,
  'node-test': `import { after as afterAll, before as beforeAll, mock, ${HOOKS} } from 'node:test';
    const fakeTimers = () => (mock.timers.enable(), () => mock.timers.reset());
    import * as main from 'choreo-rehearsal'; const ${MAIN} = main; import { expect, ${OURS.slice(1)} from 'choreo-rehearsal/node-test';
    const together = (name, tests) => describe(name, { concurrency: true }, () => tests(test));`,
};

const JEST_CONFIG = {
  injectGlobals: false,
  testTimeout: 60_000,
  reporters: ['default', 'choreo-rehearsal/reporter'],
};

const ARGUMENTS = {
  jest: [
    `${ROOT}/node_modules/jest/bin/jest.js`,
    '-i',
    '--json',
    '--outputFile=outcomes.json',
    `--config=${JSON.stringify(JEST_CONFIG)}`,
  ],
  vitest: [
    ...[`${ROOT}/node_modules/vitest/vitest.mjs`, 'run', '--testTimeout=60000', '--outputFile=outcomes.json'],
    ...['default', 'json', 'choreo-rehearsal/vitest/reporter'].map((name) => `--reporter=${name}`),
  ],
  'node-test': [
    ...['--test', '--test-reporter=spec', '--test-reporter-destination=stdout'],
    ...['--test-reporter=./outcomes.mjs', '--test-reporter-destination=outcomes.json'],
    ...['--test-reporter=choreo-rehearsal/node-test/reporter', '--test-reporter-destination=stderr'],
  ],
};

/** A copy, since vitest treats a linked package as the project's own source. */
function install(folder: string): void {
  const installed = path.join(folder, 'node_modules/choreo-rehearsal');
  mkdirSync(installed, { recursive: true });
  for (const name of ['package.json', 'dist'])
    cpSync(path.join(ROOT, name), path.join(installed, name), {
      recursive: true,
      filter: (file) => !/types$|\.map$/.test(file),
    });
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(installed, 'node_modules'), 'junction');
  symlinkSync(path.join(ROOT, 'node_modules/vitest'), path.join(folder, 'node_modules/vitest'), 'junction');
  writeFileSync(path.join(folder, 'package.json'), '{}');
  cpSync(path.join(ROOT, 'docs/samples/store.wsdl'), path.join(folder, 'store.wsdl'));
  cpSync(path.join(__dirname, 'fixtures/outcomes.mjs'), path.join(folder, 'outcomes.mjs'));
}

/** Runs the fixtures that are for every runner or for this one, each with this runner's imports. */
export async function runUnder(runner: RunnerName, folder: string, ...more: string[]): Promise<Ran> {
  install(folder);
  const fixture = (name: string): string => readFileSync(path.join(__dirname, 'fixtures', name), 'utf8');
  for (const name of readdirSync(path.join(__dirname, 'fixtures'))) {
    const [, stem, only = runner] = /^([\w-]+)(?:\.([\w-]+))?\.body\.js$/.exec(name) ?? [];
    if (stem === undefined || only !== runner) continue;
    const text = [HEADERS[runner], fixture('shared.js'), fixture(name)].join('\n');
    writeFileSync(path.join(folder, `${stem}.test.${runner === 'jest' ? 'js' : 'mjs'}`), text);
  }
  if (runner === 'jest')
    writeFileSync(path.join(folder, 'other.test.js'), "require('choreo-rehearsal/node-test');");
  if (runner === 'vitest') {
    writeFileSync(path.join(folder, 'other.test.mjs'), "import 'choreo-rehearsal/node-test';");
    writeFileSync(path.join(folder, 'as-for-jest.test.mjs'), fixture('as-for-jest.mjs'));
  }
  const env = { ...process.env, JEST_WORKER_ID: undefined };
  const { code, printed } = await new Promise<Pick<Ran, 'code' | 'printed'>>((resolve) => {
    const node = process.env.NODE_UNDER_TEST ?? process.execPath;
    execFile(
      node,
      [...ARGUMENTS[runner], ...more],
      { cwd: folder, env, timeout: 200_000 },
      (error, out, errors) =>
        resolve({ code: error ? error.code : 0, printed: stripVTControlCharacters(out + errors) }),
    );
  });
  const json = readFileSync(path.join(folder, 'outcomes.json'), { encoding: 'utf8', flag: 'a+' });
  if (json === '') throw new Error(`${runner} gave no results.\n${printed}`);
  const { testResults } = JSON.parse(json);
  const outcomes = Object.fromEntries(
    testResults
      .flatMap(({ assertionResults }) => assertionResults)
      .map(({ title, status, failureMessages }) => [
        title,
        status === 'failed'
          ? stripVTControlCharacters(failureMessages.join('\n'))
          : status.replace('pending', 'skipped'),
      ]),
  );
  return { code, printed, outcomes, report: readReport(path.join(folder, '.rehearsal/report.html')) };
}
