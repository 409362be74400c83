import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pages, read, root } from './pages';

interface Outcome {
  readonly testResults: { name: string; status: string; message: string }[];
}

function samplesOf(page: string): { name: string; code: string }[] {
  const text = read(page);
  return [...text.matchAll(/^ *```(ts|js|typescript|javascript)\n([^]*?)^ *```$/gm)].map((found) => ({
    name: `${page.replace(/\.md$/, '').replaceAll('/', '-')}-line-${text.slice(0, found.index).split('\n').length}.test.${found[1]?.startsWith('t') ? 'ts' : 'js'}`,
    code: found[2] ?? '',
  }));
}

/** DOCS_PAGE=mocks checks one page. */
const samples = pages.filter((page) => page.includes(process.env.DOCS_PAGE ?? '')).flatMap(samplesOf);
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

test('the samples in the docs pass as tests', () => {
  const config = {
    rootDir: root,
    roots: [folder],
    testTimeout: 60_000,
    transform: { '\\.test\\.[jt]s$': '@swc/jest' },
  };
  const { stdout, stderr } = node(
    'jest/bin/jest.js',
    '--json',
    '--runInBand',
    '--config',
    JSON.stringify(config),
  );
  const { testResults } = JSON.parse(
    stdout || JSON.stringify({ testResults: [{ message: stderr }] }),
  ) as Outcome;
  expect(
    testResults
      .filter(({ status }) => status !== 'passed')
      .map(({ name, message }) => `${name}\n${message}`)
      .join('\n'),
  ).toBe('');
  expect(testResults).toHaveLength(samples.length);
}, 600_000);
