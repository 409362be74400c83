import { Consumer, manualTest, ROOT } from './consumer';

const TOOLS = ['jest@30', 'expect@30', 'ts-jest@29', 'typescript@6.0', '@types/jest@30'];

/** Default jest has no transform for `import`. */
function asCommonJs(code: string): string {
  return code
    .replace(/^import (\{[^}]*\}) from ('.*');/gm, 'const $1 = require($2);')
    .replace(/^import ('.*');/gm, 'require($1);');
}

const NODE_TEST_PRELUDE = `import { test } from 'node:test';
import { expect } from 'expect';
import { matchers } from 'choreo-rehearsal/jest';
expect.extend(matchers);
`;

const MISUSE = `import { WSClient } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
// @ts-expect-error
new WSClient('a.wsdl', { timeout: '5s' });
// @ts-expect-error
expect(1).toHaveMessage({ operaton: 'a' });
`;

const SURFACE = `import assert from 'node:assert';
import { createRequire } from 'node:module';
import { WSClient } from 'choreo-rehearsal';
const require = createRequire(import.meta.url);
assert.equal(require('choreo-rehearsal').WSClient, WSClient);
assert.throws(() => require('choreo-rehearsal/dist/actors.js'), { code: 'ERR_PACKAGE_PATH_NOT_EXPORTED' });
const heavy = /node_modules.(fastify|undici|soap|ajv|fast-check|aedes|mqtt|amqplib|bpmn-moddle|http-proxy-3)\\W/;
console.log(JSON.stringify(Object.keys(require.cache).filter((file) => heavy.test(file))));
`;

/** @param source Gives what to install, as npm takes it. */
export function testInstalledPackage(source: (project: Consumer) => string): void {
  const project = new Consumer();
  const jest = (...args: string[]): string =>
    project.exec('jest', '--runInBand', '--testTimeout=60000', ...args);

  function expectCleanPass(...args: string[]): void {
    // Each way of running it reports a leak in its own words.
    for (const output of [jest(...args), jest('--detectOpenHandles', ...args)]) {
      expect(output).toMatch(/Tests: +1 passed, 1 total/);
      expect(output).not.toMatch(/open handle|did not exit/);
    }
  }

  beforeAll(() => {
    project.run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', source(project), ...TOOLS]);
    project.copy('examples/future-market/contracts');
    project.copy('test/features/package/fixtures');
  }, 1_800_000);

  afterAll(() => project.remove());

  test("the manual's test passes under default jest, in JavaScript", () => {
    project.write('readme.test.js', asCommonJs(manualTest()));
    expectCleanPass('readme.test.js');
  });

  test('and in TypeScript, with its types and ours checked', () => {
    project.write('readme.test.ts', manualTest());
    project.write('misuse.ts', MISUSE);
    const compilerOptions = {
      strict: true,
      target: 'es2022',
      module: 'node20',
      types: ['jest'],
      isolatedModules: true,
    };
    project.write('tsconfig.json', JSON.stringify({ compilerOptions, include: ['*.ts'] }));
    project.exec('tsc', '--noEmit');
    // fast-check's own declarations do not resolve in the old way, so there they go unchecked.
    const oldWay = ['--module', 'commonjs', '--moduleResolution', 'node10', '--ignoreDeprecations', '6.0'];
    project.exec('tsc', '--noEmit', '--skipLibCheck', ...oldWay);
    expectCleanPass('--preset=ts-jest', 'readme.test.ts');
  });

  test('and under node:test, as an ES module', () => {
    project.write('readme.mjs', NODE_TEST_PRELUDE + manualTest());
    expect(project.run(process.execPath, ['--test', '--test-reporter=tap', 'readme.mjs'])).toMatch(
      /# pass 1\n# fail 0/,
    );
  });

  test('jest exits unaided after servers are stopped in mid-call', () => {
    expectCleanPass('stopped.test.js');
  });

  test('import and require agree, other paths are closed, and nothing heavy loads', () => {
    project.write('surface.mjs', SURFACE);
    expect(project.run(process.execPath, ['surface.mjs'])).toBe('[]\n');
  });

  test('the command runs', () => {
    expect(project.exec('rehearsal', 'describe', `${ROOT}/docs/samples/store.wsdl`)).toContain('getPrice');
  });
}
