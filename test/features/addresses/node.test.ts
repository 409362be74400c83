import type { Run } from 'choreo-rehearsal';
import { freePort } from '@rehearsal/deployers';
import {
  dial,
  expectRefusal,
  expectToReach,
  NODE_CALLER,
  PARTNERS,
  shopWith,
  useBystander,
  useEcho,
} from './system';

const bystander = useBystander();
const shadowed = useBystander();
const echo = useEcho();
let run: Run;
let ownPort: number;

beforeAll(async () => {
  ownPort = await freePort();
  run = await shopWith(
    { command: [...NODE_CALLER, String(ownPort)], port: ownPort },
    { ...PARTNERS, local: `localhost:${shadowed.port}`, numbered: `127.9.9.9:${shadowed.port}` },
    {
      brokers: { events: { address: 'events.test:1883' } },
      dependencies: { db: { endpoint: `127.0.0.1:${echo.port}`, address: 'db.test:15432' } },
    },
  ).enact();
});
afterAll(() => run.stop());

test.each(['fetch', 'http', 'http2', 'net', 'lookup', 'promisify', 'worker', 'child'])(
  'a named host is reached by %s',
  (way) => expectToReach(run, way, 'http://catalogue.test:18080', 'catalogue'),
);

test.each(['fetch', 'lookup'])('a port that only root may bind is reached by %s', (way) =>
  expectToReach(run, way, 'http://web.test', 'web'),
);

test.each(['fetch', 'http', 'http2', 'tls', 'starttls'])('an https partner is trusted by %s', (way) =>
  expectToReach(run, way, 'https://pay.test', 'pay'),
);

test('an address may be a number', () =>
  expectToReach(run, 'fetch', `http://127.9.9.9:${shadowed.port}`, 'numbered'));

test.each(['localhost', '127.0.0.1', '[::1]'])(
  '%s leads past the server that really has the port',
  async (host) => {
    await expectToReach(run, 'fetch', `http://${host}:${shadowed.port}`, 'local');

    expect(shadowed.seen).toEqual([]);
  },
);

test('a loopback port that is not named passes', async () => {
  expect(await dial(run, 'fetch', `http://localhost:${bystander.port}/`)).toBe('bystander');
});

test('a broker knows who has published', async () => {
  expect(await dial(run, 'mqtt', 'mqtt://events.test:1883')).toBe('published');

  expect(run.trace.filter({ from: 'shop', kind: 'event' }).length).toBeGreaterThan(0);
});

test("a dependency is reached by the service's own line", async () => {
  expect(await dial(run, 'echo', 'tcp://db.test:15432')).toBe('hello');

  run.dependency('db').cut('shop', { reconnect: false });
  expect(await dial(run, 'echo', 'tcp://db.test:15432')).not.toBe('hello');
});

test('a fixed port is moved to loopback, where the service finds itself', async () => {
  const own = JSON.parse(await dial(run, 'fetch', `http://localhost:${ownPort}/`)) as { port: number };

  expect(own).toMatchObject({ address: '127.0.0.1' });
  expect(own.port).not.toBe(ownPort);
});

test.each([
  ['fetch', 'http://elsewhere.test/'],
  ['tls', 'https://elsewhere.test/'],
  ['lookup', 'http://elsewhere.test/'],
])('%s of %s is refused', (way, url) => expectRefusal(run, way, url));

test.each(['net', 'lookup'])('another port of a named host is refused to %s', (way) =>
  expectRefusal(run, way, `http://catalogue.test:${bystander.port}/`),
);
