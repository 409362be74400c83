import { ROOT } from '../cli/rehearsal';
import { mutateWith } from '../mutation/mutate-till';

const FOLDER = 'test/features/mutation/fixtures/own-set-up';
const PROJECT = {
  rootDir: ROOT,
  roots: [FOLDER],
  transform: {},
  injectGlobals: false,
  resetModules: true,
  setupFiles: [`<rootDir>/${FOLDER}/before-framework.js`],
  setupFilesAfterEnv: [`<rootDir>/${FOLDER}/after-framework.js`],
};

test.each([
  ['in one process', PROJECT, ['--runInBand']],
  // A limit on their memory makes jest use workers, however few and quick the files are.
  ['as a project, in workers', { projects: [PROJECT], workerIdleMemoryLimit: '2GB' }, ['--maxWorkers=2']],
])('a suite with set-up files of its own is mutated %s', async (_title, config, jestWords) => {
  const { stdout, stderr } = await mutateWith(
    config,
    {},
    '--json',
    '--operator',
    'change',
    '--',
    ...jestWords,
  );

  expect(stderr).toContain('2 tests passed');
  const verdicts = JSON.parse(stdout).mutants.map(({ id, status, tests }) => [
    id.replace(/.*GET /, ''),
    status,
    tests.map(({ name }) => name),
  ]);
  expect(verdicts.sort()).toEqual([
    ['/early response: change tip', 'survived', ['checks the total']],
    ['/early response: change total', 'killed', ['checks the total']],
    ['/late response: change tip', 'killed', ['checks the tip']],
    ['/late response: change total', 'survived', ['checks the tip']],
  ]);
});
