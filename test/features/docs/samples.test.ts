import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { passesUnder } from '../../support/run-other-runner';
import { pages, root } from './pages';
import { essenceOf, samplesOf } from './samples';

interface FileResult {
  readonly name: string;
  readonly status: string;
  readonly message: string;
  readonly assertionResults: { failureMessages: string[] }[];
}

/** DOCS_PAGE is a regular expression: `DOCS_PAGE='README|soap'` checks those pages. */
const samples = pages.filter((page) => new RegExp(process.env.DOCS_PAGE ?? '').test(page)).flatMap(samplesOf);
const forOtherRunners = samples.flatMap(({ name, code }) => {
  const runner = /from '(vitest|node:test)'/.exec(code)?.[1] as 'vitest' | 'node:test' | undefined;
  return runner ? [{ name, runner }] : [];
});
let folder: string;

function node(script: string, ...args: string[]): { status: number | null; stdout: string; stderr: string } {
  return spawnSync(process.execPath, [path.join(root, 'node_modules', script), ...args], {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
}

beforeAll(() => {
  // Inside the package, so that the samples find it by its own name.
  mkdirSync(path.join(root, '.rehearsal'), { recursive: true });
  folder = mkdtempSync(path.join(root, '.rehearsal/samples-'));
  for (const { name, code } of samples) writeFileSync(path.join(folder, name), code);
});

afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('the samples in the docs compile', () => {
  const config = {
    extends: path.join(root, 'tsconfig.json'),
    compilerOptions: { incremental: false, tsBuildInfoFile: null, allowJs: true },
    include: ['*.ts', '*.js'],
    exclude: [],
  };
  writeFileSync(path.join(folder, 'tsconfig.json'), JSON.stringify(config));
  const { status, stdout } = node('typescript/lib/tsc.js', '-p', folder);
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
}, 300_000);

test('the samples in the docs pass as tests, or fail as their page shows', () => {
  const config = {
    rootDir: root,
    roots: [folder],
    testPathIgnorePatterns: forOtherRunners.map(({ name }) => name),
    testTimeout: 60_000,
    transform: { '\\.test\\.[jt]s$': '@swc/jest' },
  };
  const { stdout, stderr } = node(
    'jest/bin/jest.js',
    '--json',
    '--runInBand',
    '--passWithNoTests',
    '--config',
    JSON.stringify(config),
  );
  if (!stdout) throw new Error(stderr);
  const { testResults } = JSON.parse(stdout) as { testResults: FileResult[] };
  const failures = new Map(samples.map(({ name, failure }) => [name, failure]));

  const surprises: string[] = [];
  for (const { name, status, message, assertionResults } of testResults) {
    const shown = failures.get(path.basename(name));
    const printed = assertionResults.flatMap(({ failureMessages }) => failureMessages).join('\n');
    if (shown !== undefined) expect(essenceOf(printed)).toEqual(essenceOf(shown));
    else if (status !== 'passed') surprises.push(`${name}\n${message}`);
  }
  expect(surprises.join('\n')).toBe('');
  expect(testResults).toHaveLength(samples.length - forOtherRunners.length);
}, 600_000);

for (const { name, runner } of forOtherRunners)
  test(`${name} passes under ${runner}`, () => {
    expect(passesUnder(runner, path.join(folder, name))).toBeGreaterThan(0);
  }, 180_000);
