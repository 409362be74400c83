import { mkdirSync } from 'node:fs';
import path from 'node:path';
import type { Run } from 'choreo-rehearsal';
import { freePort } from '@rehearsal/deployers';
import {
  dial,
  expectRefusal,
  expectToReach,
  PARTNERS,
  shopWith,
  useBystander,
} from '../../features/addresses/system';
import { fixture, QUICK_JVM, run as runProgram, scratchFolder } from './programs';

const folder = scratchFolder();
const java = (...options: string[]): string[] => ['java', ...QUICK_JVM, ...options, '-cp', folder, 'Caller'];
const shadowed = useBystander();
const bystander = useBystander();
let run: Run;

beforeAll(async () => {
  await runProgram('javac', '-d', folder, fixture('addresses/Caller.java'));
  const local = `localhost:${shadowed.port}`;
  run = await shopWith({ command: java() }, { ...PARTNERS, local }, { network: { allow: [local] } }).enact();
});
afterAll(() => run.stop());

describe.each(['HttpURLConnection', 'HttpClient', 'Socket', 'InetAddress'])('%s', (way) => {
  test('reaches a named host', () => expectToReach(run, way, 'http://catalogue.test:18080', 'catalogue'));

  test('reaches a low port', () => expectToReach(run, way, 'http://web.test', 'web'));

  test.each(['localhost', '127.0.0.1'])('is led from %s', (host) =>
    expectToReach(run, way, `http://${host}:${shadowed.port}`, 'local'),
  );

  test('reaches a loopback port that is not named', async () => {
    expect(await dial(run, way, `http://localhost:${bystander.port}/`)).toContain('bystander');
  });

  test('is refused another port', () => expectRefusal(run, way, `http://catalogue.test:${shadowed.port}/`));
});

test('SocketChannel is served at a loopback address by the run itself', async () => {
  const address = `localhost:${await freePort()}`;
  await using other = await shopWith({ command: java() }, { local: address }).enact();

  await expectToReach(other, 'SocketChannel', `http://${address}`, 'local');
});

test('Java is not started beside another program that a channel would reach', async () => {
  const choreography = shopWith({ command: java() }, { local: `localhost:${bystander.port}` });

  await expect(choreography.enact()).rejects.toThrow(
    /"shop" could reach it unrecorded: it is a Java program/,
  );
});

test('SocketChannel reaches a named host', () =>
  expectToReach(run, 'SocketChannel', 'http://catalogue.test:18080', 'catalogue'));

test.each(['HttpURLConnection', 'HttpClient', 'SSLSocket'])('%s trusts an https partner', (way) =>
  expectToReach(run, way, 'https://pay.test', 'pay'),
);

test.each(['HttpURLConnection', 'HttpClient', 'Socket'])('%s is refused another host', (way) =>
  expectRefusal(run, way, 'http://elsewhere.test/'),
);

test("Java knows this machine's name", async () => {
  expect(await dial(run, 'getLocalHost', 'http://localhost')).not.toMatch(/^failed/);
});

test.each(['PKCS12', 'JKS'])("a service's own trust store of type %s stays trusted", async (type) => {
  const own = path.join(folder, `my ${type}`);
  mkdirSync(own);
  const store = path.join(own, 'store');
  await runProgram(
    ...['keytool', '-genkeypair', '-keyalg', 'EC', '-dname', 'CN=Our own', '-keystore', store],
    ...['-storetype', type, '-storepass', 'letmein', '-keypass', 'letmein'],
  );
  const command = java(`-Djavax.net.ssl.trustStore=${store}`, '-Djavax.net.ssl.trustStorePassword=letmein');
  await using other = await shopWith({ command }, { pay: PARTNERS.pay }).enact();

  expect((await dial(other, 'trusted', 'http://localhost')).trim().split('\n').sort()).toEqual([
    'CN=Our own',
    expect.stringContaining('CN=Rehearsal CA'),
  ]);
});
