import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { Service, type Run } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { freePort } from '@rehearsal/deployers';
import {
  dial,
  expectRefusal,
  expectToReach,
  NODE_CALLER,
  PARTNERS,
  shopWith,
  useBystander,
} from '../../features/addresses/system';
import { fixture, run as runProgram, scratchFolder } from './programs';

const binary = path.join(scratchFolder(), 'go caller');
const stranger = useBystander();

beforeAll(() =>
  runProgram('env', 'GOTOOLCHAIN=local', 'go', 'build', '-o', binary, fixture('addresses/caller.go')),
);

describe.each([
  ['go', [binary]],
  ['curl', NODE_CALLER],
])('%s', (way, command) => {
  let run: Run;
  let port: number;

  beforeAll(async () => {
    port = await freePort();
    run = await shopWith({ command }, { ...PARTNERS, local: `localhost:${port}` }).enact();
  });
  afterAll(() => run.stop());

  test('reaches one named host after another', async () => {
    for (let round = 0; round < 2; round++) {
      await expectToReach(run, way, 'http://catalogue.test:18080', 'catalogue');
      await expectToReach(run, way, 'http://web.test', 'web');
    }
  });

  test('trusts an https partner', () => expectToReach(run, way, 'https://vault.test:18443', 'vault'));

  test.each(['localhost', '127.0.0.1'])('is led from %s', (host) =>
    expectToReach(run, way, `http://${host}:${port}`, 'local'),
  );

  test.each(['http', 'https'])('is refused another host by %s', (scheme) =>
    expectRefusal(run, way, `${scheme}://elsewhere.test/`),
  );
});

test('runs take turns at the real port that Go dials', async () => {
  const address = `localhost:${await freePort()}`;
  const visit = async (): Promise<void> => {
    await using run = await shopWith({ command: [binary] }, { local: address }).enact();
    await expectToReach(run, 'go', `http://${address}`, 'local');
  };

  await Promise.all([visit(), visit()]);
});

test('a Go program is refused where another program has the real port', async () => {
  const choreography = shopWith({ command: ['env', binary] }, { local: `localhost:${stranger.port}` });

  await expect(choreography.enact()).rejects.toThrow(/"shop" is a Go program.*another program has that port/);
  expect(stranger.seen).toEqual([]);
});

test('a Go program that a script starts is caught at a loopback address, or refused', async () => {
  const script = path.join(path.dirname(binary), 'start.sh');
  writeFileSync(script, '#!/bin/sh\nexec "$(dirname "$0")/go caller"\n', { mode: 0o755 });
  const withLocal = (port: number): Promise<Run> =>
    shopWith({ command: [script] }, { local: `localhost:${port}` }).enact();
  await expect(withLocal(stranger.port)).rejects.toThrow(/"shop".*another program|another program.*"shop"/);

  const port = await freePort();
  await using run = await withLocal(port);
  await expectToReach(run, 'go', `http://localhost:${port}`, 'local');
});

test("no negation passes for a Go program's events at a named host", async () => {
  const brokers = { events: { address: 'events.test:1883' } };
  await using run = await shopWith({ command: [binary] }, { web: PARTNERS.web }, { brokers }).enact();

  expect(() => expect(run).not.toHaveMessage({ from: 'shop', kind: 'event' })).toThrow(
    'its plain TCP is not caught',
  );
});

test("a negation about a Go program's calls passes only once its transport has taken the proxy", async () => {
  await using run = await shopWith({ command: [binary] }, PARTNERS).enact();
  const deny = () => expect(run).not.toHaveMessage({ from: 'shop', to: 'web' });
  expect(deny).toThrow('has made no call through http_proxy');

  await expectToReach(run, 'go', 'http://catalogue.test:18080', 'catalogue');

  deny();
});

test('a Go program reaches a Node service that has been moved from its port, and not one that cannot be', async () => {
  const port = await freePort();
  const withLocal = (command: string[]): Promise<Run> =>
    shopWith(
      { command: [binary] },
      { local: `localhost:${port}` },
      { services: [new Service({ name: 'local', command, port })] },
    ).enact();
  await expect(withLocal([binary])).rejects.toThrow('"local" listens there itself');

  await using run = await withLocal([...NODE_CALLER, String(port)]);
  await fetch(`${run.url('shop')}/go?http://localhost:${port}/`);
  expect(run.trace.filter({ from: 'shop', to: 'local' }).length).toBe(1);
});

test('an address from a registry has a known sender, also by way of the gateway', async () => {
  const stock = new Service({ name: 'stock', command: NODE_CALLER, env: { SELF: '${intercepted.url}' } });
  const addresses = { stock: [], local: `localhost:${stranger.port}` };
  await using run = await shopWith({ command: NODE_CALLER }, addresses, { services: [stock] }).enact();

  await dial(run, 'curl', `${await dial(run, 'env', 'env:SELF', 'stock')}/`);
  expect(run.trace.filter({ from: 'shop', to: 'stock' }).length).toBe(1);
});

test('a Go program may dial a dependency that runs at its own address', async () => {
  const address = `127.0.0.1:${stranger.port}`;
  const dependencies = { db: { endpoint: address, address } };
  await using run = await shopWith({ command: [binary] }, {}, { dependencies }).enact();

  expect(await dial(run, 'go', `http://${address}/`)).toBe('bystander');
});
