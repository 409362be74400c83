import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { ROOT } from '../cli/rehearsal';

export type Runner = 'jest' | 'vitest' | 'node-test';

export const PROGRAMS = {
  jest: [path.join(ROOT, 'node_modules/jest/bin/jest.js'), '--runInBand', '--no-watchman'],
  vitest: [path.join(ROOT, 'node_modules/vitest/vitest.mjs')],
  'node-test': ['--test', '--test-reporter=tap'],
};

const ENV = { ...process.env, CI: undefined, JEST_WORKER_ID: undefined, NO_COLOR: '1' };

// It reads its price from a file that no runner knows, and leaves files behind as services do.
const SERVICE = `
const { appendFileSync, mkdirSync, readFileSync, writeFileSync } = require('node:fs');
require('node:http').createServer((request, response) => {
  mkdirSync('orders', { recursive: true });
  for (const file of ['state.json', 'orders/' + process.pid + '.yaml', 'shop.log']) writeFileSync(file, String(process.pid));
  const price = Number(readFileSync(__dirname + '/../shared/price.rb', 'utf8'));
  response.setHeader('content-type', 'application/json').end(JSON.stringify({ price }));
}).listen(process.env.PORT, '127.0.0.1');
`;

function filesFor(runner: Runner): Record<string, string> {
  const ending = runner === 'vitest' ? 'mjs' : 'js';
  const take = (names: string, from: string): string =>
    runner === 'vitest'
      ? `import { ${names} } from '${from}';\n`
      : `const { ${names} } = require('${from}');\n`;
  const globals = {
    jest: '',
    vitest: take('expect, test', 'vitest'),
    'node-test': take('test', 'node:test') + take('expect', 'choreo-rehearsal/node-test'),
  }[runner];
  const jest = {
    haste: { hasteMapModulePath: path.join(ROOT, 'dist/jest-haste-map.js') },
    watchPlugins: ['choreo-rehearsal/jest/watch-plugin'],
    cacheDirectory: '<rootDir>/node_modules/.cache',
    watchPathIgnorePatterns: ['/website/'],
    transform: {},
    testTimeout: 60_000,
  };
  return {
    '.gitignore': 'node_modules\n',
    'services/shop/shop.js': SERVICE,
    'services/shared/price.rb': '3',
    'e2e/package.json': JSON.stringify({ name: 'e2e', jest }),
    'e2e/vitest.config.mjs':
      "import { rehearsalWatch } from 'choreo-rehearsal/vitest/plugin';\n" +
      'export default { plugins: [rehearsalWatch({ ignore: [/\\/website\\//] })], test: { testTimeout: 60_000 } };',
    'e2e/shop.yaml':
      'version: 1\nroles:\n  shop:\nservices:\n  shop:\n    command: node ../services/shop/shop.js\n',
    [`e2e/helper.${ending}`]:
      take('useChoreography', `choreo-rehearsal/${runner}`) +
      `${runner === 'vitest' ? 'export const ' : 'exports.'}use = (name) => useChoreography(name + '.yaml');`,
    [`e2e/shop.test.${ending}`]: `${globals}${take('use', `./helper.${ending}`)}const run = use('shop');
      test('the price is 3', async () => expect((await run.client('shop').get('/')).body.value.price).toBe(3));`,
    [`e2e/mock.test.${ending}`]: `${globals}${take('RSMock', 'choreo-rehearsal')}
      test('there are mocks', () => expect(RSMock).toBeDefined());`,
    [`e2e/plain.test.${ending}`]: `${globals.split('\n')[0]}\ntest('it stands alone', () => {});`,
  };
}

/** A runner in watch mode. */
export interface Session extends AsyncDisposable {
  /** What it prints from the last call until the text has come. */
  until(text: RegExp): Promise<string>;
}

/** A repository with its tests in e2e, and a service beside that folder. */
export class ShopProject implements Disposable {
  readonly folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'rehearsal-watch-')));
  readonly #tests = path.join(this.folder, 'e2e');

  constructor(
    private readonly runner: Runner,
    { hasGit = true } = {},
  ) {
    for (const [file, text] of Object.entries(filesFor(runner))) this.save(file, text);
    mkdirSync(path.join(this.#tests, 'node_modules'));
    symlinkSync(ROOT, path.join(this.#tests, 'node_modules/choreo-rehearsal'));
    symlinkSync(path.join(ROOT, 'node_modules/vitest'), path.join(this.#tests, 'node_modules/vitest'));
    if (!hasGit) return;
    this.git('init');
    this.commit();
  }

  git(...words: string[]): void {
    const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'];
    execFileSync('git', [...settings.flatMap((one) => ['-c', one]), ...words], {
      cwd: this.folder,
      stdio: 'pipe',
    });
  }

  commit(): void {
    this.git('add', '--all');
    this.git('commit', '--message', 'Save');
  }

  read(file: string): string {
    return readFileSync(path.join(this.folder, file), 'utf8');
  }

  /** As many editors do, by putting another file in its place. */
  save(name: string, text: string): void {
    const file = path.join(this.folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(`${file}~`, text);
    renameSync(`${file}~`, file);
  }

  /** The names of the test files that the runner prints when given these arguments. */
  testsChosenBy(...words: string[]): Promise<string[]> {
    return new Promise((resolve, reject) => {
      const options = { cwd: this.#tests, env: ENV };
      execFile(process.execPath, [...PROGRAMS[this.runner], ...words], options, (error, stdout) => {
        if (error) reject(new Error(`${error.message}\n${stdout}`));
        resolve([...new Set(stdout.match(/\w+(?=\.test\.m?js)/g))].sort());
      });
    });
  }

  watch(...words: string[]): Session {
    const child = spawn(process.execPath, [...PROGRAMS[this.runner], ...words], {
      cwd: this.#tests,
      env: ENV,
      detached: true,
    });
    const closed = once(child, 'exit');
    let output = '';
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (text: string) => (output += stripVTControlCharacters(text)));
    return {
      async until(text) {
        const deadline = Date.now() + 90_000;
        while (!text.test(output)) {
          if (child.exitCode !== null || Date.now() > deadline)
            throw new Error(`It did not print ${text}:\n${output}`);
          await new Promise((resolve) => setTimeout(resolve, 20));
        }
        const printed = output;
        output = '';
        return printed;
      },
      async [Symbol.asyncDispose]() {
        child.kill();
        await closed;
      },
    };
  }

  [Symbol.dispose](): void {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
