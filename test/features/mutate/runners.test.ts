import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ROOT, type Ended } from '../cli/rehearsal';

const parent = mkdtempSync(path.join(tmpdir(), 'rehearsal-runners-'));
afterAll(() => rmSync(parent, { recursive: true }));

const RUNNERS = {
  jest: {
    script: 'jest',
    start: "const { Interceptor, RSClient } = require('choreo-rehearsal');",
    ending: 'js',
  },
  vitest: {
    script: 'vitest run',
    start: `import { Interceptor, RSClient } from 'choreo-rehearsal';
      import { afterAll, beforeAll, describe, test } from 'vitest';`,
    ending: 'mjs',
  },
  'node:test': {
    script:
      'node -r ./set-up.js --test --test-reporter spec --test-reporter-destination=out.txt checks/*.test.js',
    start: `const { Interceptor, RSClient } = require('choreo-rehearsal');
      const { after: afterAll, before: beforeAll, describe, test } = require('node:test');`,
    ending: 'js',
  },
};

const TESTS = `
const { equal } = process.getBuiltinModule('node:assert');
const till = process.getBuiltinModule('node:http').createServer((request, response) =>
  response.setHeader('content-type', 'application/json').end('{"total":3,"note":"a"}'),
);
describe('the till', () => {
  let interceptor, client;
  beforeAll(async () => {
    await new Promise((resolve) => till.listen(0, '127.0.0.1', resolve));
    interceptor = await new Interceptor().intercept().from('shop').to('http://127.0.0.1:' + till.address().port);
    client = new RSClient({ endpoint: interceptor.url });
  });
  afterAll(async () => {
    await interceptor.stop();
    till.close();
  });
  test('sends nothing', () => equal(process.env.SET_UP, process.env.CASE ?? 'done'));
  test('adds up (to 3)', async () => equal((await client.get('/')).body.value.total, 3));
});
`;

function mutate(
  runner: keyof typeof RUNNERS,
  env: object,
  ...words: string[]
): Promise<Ended & { folder: string }> {
  const { script, start, ending } = RUNNERS[runner];
  const folder = mkdtempSync(path.join(parent, 'project-'));
  const settings = { setupFiles: ['./set-up.js'], testTimeout: 60_000 };
  const files = {
    'package.json': JSON.stringify({ scripts: { test: script }, jest: { ...settings, transform: {} } }),
    'vitest.config.mjs': `export default ${JSON.stringify({ test: settings })};`,
    'test/elsewhere.js': "throw new Error('Node runs this unless it is given its files.');",
    'set-up.js': "process.env.SET_UP = 'done';",
    [`checks/till.test.${ending}`]: start + TESTS,
  };
  for (const name of ['checks', 'test', 'node_modules']) mkdirSync(path.join(folder, name));
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text);
  symlinkSync(ROOT, path.join(folder, 'node_modules/choreo-rehearsal'));
  for (const name of ['jest', 'vitest'])
    symlinkSync(path.join(ROOT, 'node_modules', name), path.join(folder, 'node_modules', name));
  return new Promise((resolve) => {
    const options = { cwd: folder, env: { ...process.env, JEST_WORKER_ID: undefined, ...env } };
    const program = [path.join(ROOT, 'dist/rehearsal.js'), 'mutate', ...words];
    const child = execFile(process.execPath, program, options, (_error, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr, folder }),
    );
  });
}

test.concurrent.each(['jest', 'vitest', 'node:test'] as const)(
  'a project of %s gets the same result',
  async (runner) => {
    const { code, stdout, stderr, folder } = await mutate(runner, {}, '--json', '--operator', 'change');

    expect(stderr).toContain('2 tests passed');
    const test = { file: `checks/till.test.${RUNNERS[runner].ending}`, name: 'the till adds up (to 3)' };
    expect(JSON.parse(stdout).mutants).toMatchObject([
      { fields: ['note'], status: 'survived', tests: [test] },
      { fields: ['total'], status: 'killed', tests: [test], killedBy: test },
    ]);
    expect(code).toBe(0);
    expect(readdirSync(folder)).not.toContain('out.txt');
  },
);

test.concurrent.each([
  ['vitest', [], /1 failure with no mutant[^]*mjs: the till sends nothing\n.*'done' == 'red'/],
  ['node:test', [], /1 failure with no mutant[^]*js: the till sends nothing\n.*'done' == 'red'/],
  ['jest', ['--runner', 'vitest', '--', '-u'], /vitest cannot be given -u/],
  ['node:test', ['--', '--watch'], /node:test cannot be given --watch/],
] as const)('a red project of %s is refused with %j', async (runner, words, problem) => {
  const { code, stderr } = await mutate(runner, { CASE: 'red' }, ...words);

  expect(stderr).toMatch(problem);
  expect(code).toBe(2);
});
