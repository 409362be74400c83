import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Project } from './project';
import { runnerOf } from './test-runner';

const parent = mkdtempSync(path.join(tmpdir(), 'projects-'));
afterAll(() => rmSync(parent, { recursive: true }));

function projectWith(manifest: object, files: string[] = [], below = '.'): Promise<Project> {
  const folder = mkdtempSync(path.join(parent, 'project-'));
  writeFileSync(path.join(folder, 'package.json'), `\uFEFF${JSON.stringify(manifest)}`);
  for (const file of ['.git', ...files]) writeFileSync(path.join(folder, file), '');
  mkdirSync(path.join(folder, below), { recursive: true });
  return Project.open(path.join(folder, below));
}

const BOTH = { devDependencies: { jest: '30', vitest: '4' } };

test.each([
  ['jest', {}, []],
  ['jest', {}, ['vite.config.ts']],
  ['vitest', { devDependencies: { vitest: '4' } }, []],
  ['vitest', BOTH, ['vitest.config.mts']],
  ['jest', { devDependencies: { vitest: '4' }, jest: {} }, []],
  ['vitest', { ...BOTH, scripts: { test: 'tsc && vitest run' } }, ['jest.config.js']],
  ['vitest', { ...BOTH, scripts: { test: 'npm run unit', unit: 'vitest', 'test:old': 'jest' } }, []],
  ['vitest', { scripts: { test: 'npm run test', 'test:unit': 'vitest --dir jest-like' } }, []],
  ['node:test', { ...BOTH, scripts: { test: 'c8 node --import tsx --test test/' } }, []],
  ['node:test', { scripts: { test: 'tsx --test' } }, []],
  ['jest', { scripts: { test: 'node node_modules/jest/bin/jest.js --testTimeout 9' } }, ['vitest.config.ts']],
])('the runner is %s with %j and %j', async (runner, manifest, files) => {
  expect(runnerOf(await projectWith(manifest, files), undefined)).toBe(runner);
});

test("a folder in a workspace has the root's runner", async () => {
  const project = await projectWith({ devDependencies: { vitest: '4' } }, [], 'packages/shop');

  expect(runnerOf(project, undefined)).toBe('vitest');
});

test('the flag decides, and a wrong one is refused', async () => {
  const project = await projectWith(BOTH);

  expect(runnerOf(project, 'node-test')).toBe('node:test');
  expect(() => runnerOf(project, 'vitset')).toThrow(/--runner.*"vitset".*vitest/);
});
