import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Broker, Trace } from 'choreo-rehearsal';
import { isAlive, RELAY, type RelayState } from '../choreography/relays';
import { interrupted, rehearsal, ROOT, serving } from './rehearsal';

const folder = mkdtempSync(path.join(tmpdir(), 'up-'));
const descriptor = path.join(folder, 'system.json');
const shop = { command: [process.execPath, RELAY], path: '/', env: { BANK: '${bank.url}' } };
const bank = { contract: path.join(ROOT, 'examples/future-market/contracts/bank.yaml') };
writeFileSync(descriptor, JSON.stringify({ version: 1, roles: { shop: {}, bank }, services: { shop } }));
afterAll(() => rmSync(folder, { recursive: true }));

test('up prints the addresses and the messages, records them, and leaves no process', async () => {
  const out = path.join(folder, 'up.jsonl');
  const up = await serving('up', descriptor, '--out', out);
  const { pid, env } = (await (await fetch(`${up.url}/env`)).json()) as RelayState;
  const body = JSON.stringify({ orderId: 'o', account: 'a', amount: 1 });
  const paid = await fetch(`${env.BANK}/payments`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });

  const { code, stdout, stderr } = await up.stop('SIGINT');

  expect([paid.status, code, isAlive(pid)]).toEqual([201, 0, false]);
  expect(stdout).toMatch('#3 shop -> bank pay');
  expect(stderr).toMatch('shop | listening');
  expect(stderr).toMatch(/bank \(mock\) +http:/);
  expect((await Trace.load(out)).length).toBe(4);
});

test('up ends with 1 when a service dies', async () => {
  const up = await serving('up', descriptor);

  await fetch(`${up.url}/exit`).catch(() => undefined);

  expect(await up.ended).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/"shop" exited with code 3/),
  });
});

test('up can be interrupted while a service is not ready', async () => {
  const stuck = path.join(folder, 'stuck.json');
  const started = path.join(folder, 'started');
  const command = [
    process.execPath,
    '-e',
    'fs.writeFileSync(process.argv[1], ""); setInterval(() => {}, 1000)',
    started,
  ];
  const services = { shop: { command, ready: 'port', readyTimeout: 300_000 } };
  writeFileSync(stuck, JSON.stringify({ version: 1, roles: { shop: {} }, services }));

  expect(await interrupted(started, ['up', stuck])).toMatchObject({ code: 0, stdout: '' });
});

test("up does not print a broker's password", async () => {
  await using broker = await new Broker().start();
  const secured = path.join(folder, 'secured.json');
  const command = [process.execPath, '-e', 'console.log(process.env.URL); setInterval(() => {}, 1000)'];
  const services = { shop: { command, env: { URL: '${events.url}' }, ready: { output: 'mqtt' } } };
  const brokers = { events: { url: broker.url.replace('//', '//shop:hunter2@') } };
  writeFileSync(secured, JSON.stringify({ version: 1, roles: { shop: {} }, services, brokers }));

  const { stdout, stderr } = await (await serving('up', secured)).stop('SIGINT');

  expect(stderr).toMatch('shop | mqtt://shop:[redacted]@');
  expect(stdout + stderr).not.toMatch('hunter2');
});

test('up refuses an unknown role with 2', async () => {
  expect(await rehearsal(['up', descriptor, '--mock', 'shp'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "shop"?'),
  });
});
test('up tells of a refused call, though the service keeps quiet about it', async () => {
  const quiet = path.join(folder, 'quiet.json');
  const program = `fetch('http://licences.test/').catch(() => http.createServer().listen(process.env.PORT, '127.0.0.1'))`;
  const services = { shop: { command: [process.execPath, '-e', program] } };
  writeFileSync(
    quiet,
    JSON.stringify({ version: 1, roles: { shop: { address: 'shop.test:80' } }, services }),
  );
  const up = await serving('up', quiet);

  expect((await up.stop('SIGINT')).stderr).toContain('"shop" tried to reach licences.test:80');
});
