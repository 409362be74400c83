import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Service, type Run } from 'choreo-rehearsal';
import { freePort } from '@rehearsal/deployers';
import { dial, expectToReach, NODE_CALLER, PARTNERS, shopWith, useBystander } from './system';

const bystander = useBystander();
const folder = mkdtempSync(path.join(tmpdir(), 'my shop '));
afterAll(() => rmSync(folder, { recursive: true }));

test('with no address and no port, a service gets nothing more', async () => {
  await using run = await shopWith({ command: NODE_CALLER }, {}).enact();

  for (const name of ['NODE_OPTIONS', 'PYTHONPATH', '_JAVA_OPTIONS', 'HTTP_PROXY', 'SSL_CERT_FILE'])
    expect(await dial(run, 'env', `env:${name}`)).toBe(process.env[name] ?? '');
});

test('with only a port, nothing is refused', async () => {
  const port = await freePort();
  await using run = await shopWith({ command: [...NODE_CALLER, String(port)], port }, {}).enact();

  expect(await dial(run, 'pinned', `http://elsewhere.test:${bystander.port}/`)).toBe('bystander');
});

test('two runs at once have the same hosts and ports, each for itself', async () => {
  const port = await freePort();
  const command = [...NODE_CALLER, String(port)];
  const enact = (): Promise<Run> =>
    shopWith(
      { command, port },
      { web: `web.test:${port}`, stock: `stock.test:${port}` },
      { services: [new Service({ name: 'stock', command, port })] },
    ).enact();
  await using one = await enact();
  await using other = await enact();

  await Promise.all(
    [one, other].map((run) => expectToReach(run, 'lookup', `http://web.test:${port}`, 'web')),
  );
  expect(await dial(one, 'location', `http://stock.test:${port}/moved`)).toBe(
    `http://stock.test:${port}/new`,
  );
  expect([one, other].map(({ trace }) => trace.filter({ from: 'shop', to: 'stock' }).length)).toEqual([1, 0]);
});

test('an endpoint with a name gets that name as its Host', async () => {
  const services = [new Service({ name: 'web', endpoint: `http://localhost:${bystander.port}` })];
  await using run = await shopWith({ command: NODE_CALLER }, { web: 'web.test' }, { services }).enact();

  await dial(run, 'fetch', 'http://web.test/a');
  expect(bystander.seen).toEqual([`localhost:${bystander.port} /a`]);
});

test('a refusal at start-up outlasts the first reset, and is told of once', async () => {
  const command = [...NODE_CALLER, '${port}', 'http://agent.test:42699/'];
  await using run = await shopWith({ command, ready: 'port' }, { web: 'web.test' }).enact();
  await run.reset();

  expect(run.timeline()).toContain('shop was refused a call to agent.test:42699');
  expect(() => run.verify()).toThrow(
    /"shop" tried to reach agent.test:42699.*"address".*allow: \['agent.test:42699'\]/,
  );
  await run.reset();
  run.verify();
});

test("npm start is led too, keeps the user's own settings, and leaves no file", async () => {
  cpSync(NODE_CALLER[1] as string, path.join(folder, 'caller.cjs'));
  writeFileSync(path.join(folder, 'package.json'), '{ "scripts": { "start": "node caller.cjs" } }');
  writeFileSync(path.join(folder, 'mine.cjs'), 'process.env.MINE = "loaded";');
  writeFileSync(path.join(folder, 'mine.pem'), '# my own bundle');
  const env = {
    NODE_OPTIONS: '--require ./mine.cjs',
    SSL_CERT_FILE: 'mine.pem',
    npm_config_cache: path.join(folder, 'npm'),
  };
  await using run = await shopWith({ command: 'npm start', cwd: folder, env }, PARTNERS).enact();

  await expectToReach(run, 'fetch', 'https://pay.test', 'pay');
  expect(await dial(run, 'env', 'env:MINE')).toBe('loaded');
  const bundle = await dial(run, 'env', 'env:SSL_CERT_FILE');
  expect(readFileSync(bundle, 'utf8')).toMatch(/BEGIN CERTIFICATE[^]*# my own bundle$/);
  const files = path.dirname(bundle);
  for (const name of readdirSync(files).filter((one) => one !== 'python'))
    expect(readFileSync(path.join(files, name), 'latin1')).not.toContain('PRIVATE KEY');
  await run.stop();
  expect(existsSync(files)).toBe(false);
});

test.each(['https://repo.test', '*.repo.test', 'repo.test/a', 'repo.test:0', 'repo.test:70000', '', 7])(
  'allow refuses %j',
  async (entry) => {
    const network = { allow: [entry as string] };

    await expect(async () =>
      shopWith({ command: NODE_CALLER }, PARTNERS, { network }).enact(),
    ).rejects.toThrow(/allow.*expected a host/);
  },
);
