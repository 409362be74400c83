import { realpathSync } from 'node:fs';
import { Consumer, ROOT } from './consumer';
import { ShippedFiles } from './shipped-files';

const SURFACE = `import assert from 'node:assert';
import { createRequire } from 'node:module';
import { WSClient } from 'choreo-rehearsal';
const require = createRequire(import.meta.url);
assert.equal(require('choreo-rehearsal').WSClient, WSClient);
assert.throws(() => require('choreo-rehearsal/dist/actors.js'), { code: 'ERR_PACKAGE_PATH_NOT_EXPORTED' });
const heavy = /node_modules.(fastify|undici|soap|ajv|fast-check|aedes|mqtt|amqplib|bpmn-moddle|http-proxy-3)\\W/;
console.log(JSON.stringify(Object.keys(require.cache).filter((file) => heavy.test(file))));
`;

const ARBITRARIES = `import fc, { sample, type Arbitrary } from 'choreo-rehearsal/fast-check';
import { loadContract } from 'choreo-rehearsal';
const contract = await loadContract('node_modules/choreo-rehearsal/docs/samples/store.wsdl');
const requests: Arbitrary<unknown> = contract.operation('getPrice').arbitrary('request');
console.log(requests instanceof fc.Arbitrary, sample(fc.tuple(requests), 2).length);
`;

const ENTRY_POINTS = `import { WSClient } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import 'choreo-rehearsal/reporter';
import { expect } from 'choreo-rehearsal/node-test';
// @ts-expect-error
new WSClient('a.wsdl', { timeout: '5s' });
// @ts-expect-error
expect(1).toHaveMessage({ operaton: 'a' });
expect(1).toHaveMessage({ operation: 'a' });
`;

const COMPOSE = `services:
  web: { image: web, depends_on: [db], healthcheck: { test: curl -f localhost:8080/up } }
  db: { image: postgres }`;

const TSC = `node '${ROOT}/node_modules/typescript/lib/tsc.js' --strict --target es2022`;

/** @param tarball Gives the packed package's path. */
export function testInstalledPackage(tarball: () => string): void {
  const projects = { npm: new Consumer('npm'), pnpm: new Consumer('pnpm') };
  const { pnpm } = projects;
  let printed: Record<string, string>;
  let shipped: ShippedFiles;

  beforeAll(async () => {
    // Users do not get our lock file, so these ask the registry for what is newest. They fill the caches too.
    const fresh = { npm_config_prefer_offline: 'false', npm_config_loglevel: 'info' };
    // With nothing else hoisted, our files reach only what we declare. Node's types need to find themselves.
    pnpm.write('.npmrc', 'hoist-pattern[]=@types/node\nengine-strict=true\n');
    const outputs = await Promise.all([
      projects.npm.install([tarball()], { ...fresh, npm_config_loglevel: 'notice' }),
      pnpm.install([tarball()], fresh),
    ]);
    printed = { npm: outputs[0], pnpm: outputs[1] };
    shipped = new ShippedFiles(realpathSync(pnpm.pathOf('node_modules/choreo-rehearsal')));
  });

  afterAll(() => Object.values(projects).forEach((project) => project.remove()));

  test.each(['npm', 'pnpm'])('%s warns of no install script and no engine', (manager) => {
    expect(printed[manager]).toMatch(/added \d+/);
    expect(printed[manager]).not.toMatch(/(install|build)[ -]scripts|engine|deprecated/i);
  });

  test('no package has an install script, which an older npm would run without a word', () => {
    const { packages } = JSON.parse(projects.npm.read('package-lock.json')) as { packages: object };

    expect(Object.keys(packages)).toContain('node_modules/fastify');
    expect(Object.entries(packages).filter(([, one]) => 'hasInstallScript' in one)).toEqual([]);
  });

  test('import and require agree, other paths are closed, and nothing heavy loads', async () => {
    pnpm.write('surface.mjs', SURFACE);

    expect(await pnpm.run('node surface.mjs')).toBe('[]\n');
  });

  test('the declarations compile under pnpm, and fast-check is reached through us', async () => {
    pnpm.write('arbitraries.mts', ARBITRARIES);
    pnpm.write('entry-points.ts', ENTRY_POINTS);

    await pnpm.run(`${TSC} --module node20 arbitraries.mts entry-points.ts`);
    // fast-check's own declarations do not resolve in the old way, so there they go unchecked.
    const oldWay = '--module commonjs --moduleResolution node10 --ignoreDeprecations 6.0 --skipLibCheck';
    await pnpm.run(`${TSC} ${oldWay} --noEmit entry-points.ts`);

    expect(await pnpm.run('node arbitraries.mjs')).toBe('true 2\n');
  });

  test("init's drafts for every protocol and for a Compose file compile under strict", async () => {
    const contracts = 'store.wsdl shelter.yaml catalogue.proto bank.asyncapi.yaml';
    pnpm.copy('docs/samples', 'drafts');
    pnpm.write('drafts/compose.yaml', COMPOSE);

    await pnpm.run(
      `cd drafts && ../node_modules/.bin/rehearsal init compose.yaml ${contracts} --typescript --runner node:test`,
    );

    expect(pnpm.read('drafts/test/choreography.test.ts').match(/^test\(/gm)?.length).toBeGreaterThan(5);
    await pnpm.run(`${TSC} --project drafts --noEmit`);
  });

  test('the tarball holds the manual and the examples, and nothing that a run left behind', () => {
    const tops = new Set(shipped.names.map((name) => name.split('/')[0]));
    const junk = /^docs\/(architecture\.md|api\.txt)$|\.rehearsal\/|__pycache__|\.(log|tgz|tsbuildinfo)$/;

    expect([...tops].sort().join(' ')).toBe(
      'CHANGELOG.md LICENSE README.md dist docs examples package.json schemas',
    );
    expect(shipped.names.filter((name) => junk.test(name))).toEqual([]);
  });

  test('the bundles import only what package.json declares', () => {
    expect(shipped.undeclaredImports()).toEqual([]);
  });

  test("a sample imports only Node's modules, ours, and what its page says to install", () => {
    expect(shipped.unannouncedImports()).toEqual([]);
  });

  test('the pages link to and cite only files that the tarball holds', () => {
    expect(shipped.missingFiles()).toEqual([]);
  });
}
