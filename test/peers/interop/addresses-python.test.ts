import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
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
  useServer,
} from '../../features/addresses/system';
import { fixture, PYTHON, scratchFolder } from './programs';

const CALLER = [PYTHON, fixture('addresses/caller.py')];
const shadowed = useBystander();
const bystander = useBystander();
const usersFolder = path.join(scratchFolder(), 'my modules');
/** Turns each login down, in words by which it is known. */
const postgres = useServer(
  createServer((socket) => {
    const fields = Buffer.from('SFATAL\0C28000\0Mthis is the dependency\0\0');
    socket.once('data', () =>
      socket.end(Buffer.concat([Buffer.from([69, 0, 0, 0, fields.length + 4]), fields])),
    );
  }),
);

describe.each(['threads', 'gevent'])('Python with %s', (mode) => {
  let run: Run;
  let port: number;

  beforeAll(async () => {
    mkdirSync(usersFolder, { recursive: true });
    writeFileSync(path.join(usersFolder, 'sitecustomize.py'), 'NAME = "the user\'s own"\n');
    port = await freePort();
    const env = { PYTHONPATH: usersFolder, PGSSLMODE: 'disable', PGGSSENCMODE: 'disable' };
    run = await shopWith(
      { command: [...CALLER, String(port), mode], port, env },
      { ...PARTNERS, local: `localhost:${shadowed.port}` },
      {
        dependencies: {
          redis: {
            command: 'redis-server --bind 127.0.0.1 --port ${port} --save ""',
            address: 'redis.test:16379',
          },
          db: {
            endpoint: `127.0.0.1:${postgres.port}`,
            address: ['db.test:543', `localhost:${bystander.port}`],
          },
        },
      },
    ).enact();
  });
  afterAll(() => run.stop());

  const loops = mode === 'threads' ? ['asyncio', 'uvloop', 'aiohttp'] : [];
  describe.each(['urllib', 'requests', 'client', 'socket', ...loops])('by %s', (way) => {
    test('reaches a named host', () => expectToReach(run, way, 'http://catalogue.test:18080', 'catalogue'));

    test('reaches a low port', () => expectToReach(run, way, 'http://web.test', 'web'));

    test.each(['localhost', '127.0.0.1', '[::1]'])('is led from %s', (host) =>
      expectToReach(run, way, `http://${host}:${shadowed.port}`, 'local'),
    );

    test('is refused another host', () => expectRefusal(run, way, 'http://elsewhere.test/'));

    test('is refused another port', () => expectRefusal(run, way, `http://catalogue.test:${shadowed.port}/`));
  });

  test.each(['urllib', 'requests', 'client', 'strict', ...loops])('trusts an https partner by %s', (way) =>
    expectToReach(run, way, 'https://pay.test', 'pay'),
  );

  test.each(['requests', 'socket'])('finds itself at its fixed port by %s', async (way) => {
    expect(await dial(run, way, `http://localhost:${port}/`)).toBe('itself');
  });

  test('reaches Redis', async () => {
    expect(await dial(run, 'redis', 'redis://redis.test:16379')).toBe('hello');
  });

  test('leads libpq, which dials in C', async () => {
    for (const place of ['db.test:543', `localhost:${bystander.port}`])
      expect(await dial(run, 'psycopg2', `postgresql://shop@${place}/shop`)).toContain(
        'this is the dependency',
      );
    await expectRefusal(run, 'psycopg2', 'postgresql://shop@elsewhere.test/shop');
  });

  test('runs the sitecustomize that ours hides', async () => {
    expect(await dial(run, 'hidden', 'x:')).toBe("the user's own");
  });
});

test("uvloop's server is moved from its fixed port", async () => {
  const { port } = shadowed;
  await using run = await shopWith({ command: [...CALLER, String(port), 'uvloop'], port }, {}).enact();

  expect(await (await fetch(run.url('shop'))).text()).toBe('itself');
});
