import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { never, Service, type ServiceOptions } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { freePort } from '@rehearsal/deployers';
import { expectToReach, NODE_CALLER, PARTNERS, shopWith, useBystander } from './system';

const stranger = useBystander();
const folder = mkdtempSync(path.join(tmpdir(), 'uncaught-'));
afterAll(() => rmSync(folder, { recursive: true }));

const idle: ServiceOptions = { start: () => () => undefined };
/** A command that does not show its runtime. */
const hidden: ServiceOptions = {
  command: ['sh', '-c', 'exec "$PROGRAM" "$CALLER"'],
  env: { PROGRAM: NODE_CALLER[0]!, CALLER: NODE_CALLER[1]! },
};

test('no negation passes for what a function may send to a fixed address', async () => {
  await using run = await shopWith(idle, { web: PARTNERS.web, plain: [] }).enact();
  const reason = /"shop" is a function.*web\.test:80 may not be seen.*\$\{web\.url\}/;

  for (const pattern of [{ from: 'shop' }, { from: 'shop', to: 'web' }, { to: 'web' }])
    expect(() => expect(run).not.toHaveMessage(pattern)).toThrow(reason);
  expect(() => expect(run.mock('web')).not.toHaveMessage({ method: 'GET' })).toThrow(reason);
  expect(() => expect(run.edge('shop', 'web').trace).not.toHaveMessage({})).toThrow(reason);
  await expect(async () => expect(run).toSatisfyRule(never({ from: 'shop', to: 'web' }))).rejects.toThrow(
    reason,
  );
  expect(run).not.toHaveMessage({ to: 'shop' });
  expect(run).not.toHaveMessage({ from: 'shop', to: 'plain' });
});

test('it passes for a function that is given the address, and for a command beside one that is not', async () => {
  const services = [
    new Service({ name: 'stock', ...idle, env: { WEB: '${web.url}' } }),
    new Service({ name: 'till', ...idle }),
  ];
  const addresses = { web: PARTNERS.web, stock: [], till: [] };
  await using run = await shopWith({ command: NODE_CALLER }, addresses, { services }).enact();

  expect(run).not.toHaveMessage({ from: 'stock', to: 'web' });
  expect(run).not.toHaveMessage({ from: 'shop', to: 'web' });
});

test('an unknown runtime is believed once it has taken the proxy', async () => {
  await using run = await shopWith(hidden, { web: PARTNERS.web }).enact();
  expect(() => expect(run).not.toHaveMessage({ from: 'shop' })).toThrow(
    'has made no call through http_proxy',
  );

  await expectToReach(run, 'proxy', 'http://web.test', 'web');
  await run.reset();
  expect(run).not.toHaveMessage({ from: 'shop' });
});

test('an unknown runtime is not started beside another program at a named port, unless that is allowed', async () => {
  const local = `localhost:${stranger.port}`;
  await expect(shopWith(hidden, { local }).enact()).rejects.toThrow(
    `another program listens at ${local}, and "shop" could reach it unrecorded`,
  );

  await using run = await shopWith(hidden, { local }, { network: { allow: [local] } }).enact();
  await expectToReach(run, 'proxy', `http://${local}`, 'local');
});

test('a script that starts Node is known for that', async () => {
  const script = path.join(folder, 'start.sh');
  writeFileSync(script, `#!/bin/sh\n# We go on without java.\necho ready to go\nexec node "$CALLER"\n`);
  const local = `localhost:${stranger.port}`;
  await using run = await shopWith({ ...hidden, command: ['sh', script] }, { local }).enact();

  await expectToReach(run, 'fetch', `http://${local}`, 'local');
});

test("npm's script is read", async () => {
  writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ scripts: { start: 'ruby shop.rb' } }));
  const addresses = { free: `localhost:${await freePort()}`, local: `localhost:${stranger.port}` };

  await expect(shopWith({ command: 'npm start', cwd: folder }, addresses).enact()).rejects.toThrow(
    'roles.local.address: another program listens',
  );
});

test('a script that sets NODE_OPTIONS anew is not taken for Node, and one that adds to it is', async () => {
  const setting = (value: string): ServiceOptions => ({
    ...hidden,
    command: ['sh', '-c', `NODE_OPTIONS="${value}" exec node "$CALLER"`],
  });
  const local = `localhost:${stranger.port}`;
  await expect(shopWith(setting('--no-warnings'), { local }).enact()).rejects.toThrow(
    "drops the run's preload",
  );
  await using stripped = await shopWith(setting('--no-warnings'), { web: PARTNERS.web }).enact();
  expect(() => expect(stripped).not.toHaveMessage({ from: 'shop' })).toThrow("drops the run's preload");

  await using run = await shopWith(setting('--no-warnings $NODE_OPTIONS'), { local }).enact();
  await expectToReach(run, 'fetch', `http://${local}`, 'local');
});
