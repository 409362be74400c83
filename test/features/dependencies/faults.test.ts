import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Choreography, Role, Service, type Run } from 'choreo-rehearsal';
import { say, shopsWith, store } from './shops';

let run: Run;
beforeAll(
  async () => void (run = await shopsWith({ command: store('serve'), reset: store('clear') }).enact()),
);
beforeEach(() => run.reset());
afterAll(() => run.stop());

function isPending(work: Promise<unknown>): Promise<boolean> {
  return Promise.race([work.then(() => false), sleep(150, true)]);
}

test('a cut breaks the call under way of one service alone, and the timeline shows it', async () => {
  await say(run, 'north', 'milk');
  const db = run.dependency('db');
  db.stall('north');
  const call = say(run, 'north', 'list');
  await run.trace.waitFor({ operation: 'GET /list' });
  await sleep(100);

  db.cut('north', { reconnect: false });

  expect(await call).toBe('ECONNRESET');
  expect(await say(run, 'north', 'list')).toMatch(/^(ECONNRESET|EPIPE)$/);
  expect(await say(run, 'south', 'list')).toBe('milk');
  db.restore('north');
  expect(await say(run, 'north', 'list')).toBe('milk');
  expect(run.timeline()).toMatch(/north was cut off from db by the test[^]*connections to db restored/);
  run.verify();
});

test('a stall holds bytes back until it is restored, and loses none', async () => {
  run.dependency('db').stall('north');
  const call = say(run, 'north', 'milk');

  expect(await isPending(call)).toBe(true);
  expect(await say(run, 'south', 'list')).toBe('');
  run.dependency('db').restore('north');

  expect(await call).toBe('1');
  run.verify();
});

test('a delay holds the reply back, although the server has done its work', async () => {
  await say(run, 'north', 'list');
  run.dependency('db').delay('north', 30_000);
  const call = say(run, 'north', 'milk');

  while ((await say(run, 'south', 'list')) !== 'milk');
  expect(await isPending(call)).toBe(true);
  run.dependency('db').delay('north', 200);

  expect(await call).toBe('1');
});

test('a write that was stalled when its test ended does not reach the next test', async () => {
  await say(run, 'north', 'list');
  run.dependency('db').stall('north');
  const call = say(run, 'north', 'stale').catch(() => undefined);
  expect(await isPending(call)).toBe(true);

  await run.reset();
  await call;

  expect(await say(run, 'north', 'list')).toBe('');
});

test('a fault that no traffic met fails verify, also after it was restored', async () => {
  run.dependency('db').stall('north');
  await say(run, 'south', 'list');
  expect(() => run.verify()).toThrow('The stall between "north" and "db" never fired');

  run.dependency('db').restore('north');
  expect(() => run.verify()).toThrow('never fired');

  await run.reset();
  run.verify();
});

test('a fault for somebody who has no connection is refused', async () => {
  const db = run.dependency('db');
  expect(() => db.stall('nort')).toThrow('Did you mean "north"');
  expect(() => db.stall('bank')).toThrow('"bank" has no connection to "db" in this run: it is mocked');
  await say(run, 'south', 'list');
  db.cut('south');
  expect(() => db.cut('south')).toThrow('there is nothing to cut');
});

test('large transfers and a half-close pass unchanged under a delay', async () => {
  const digest = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');
  const echo = createServer(
    { allowHalfOpen: true },
    (socket) => void buffer(socket.iterator({ destroyOnReturn: false })).then((all) => socket.end(all)),
  );
  await once(echo.listen(0, '127.0.0.1'), 'listening');
  let port = 0;
  const start = (env: Record<string, string>) => ((port = Number(env.DB)), () => undefined);
  await using own = await new Choreography({
    roles: [new Role('shop')],
    services: [new Service({ name: 'shop', start, env: { DB: '${db.port}' } })],
    dependencies: { db: { endpoint: `127.0.0.1:${(echo.address() as AddressInfo).port}` } },
  }).enact();
  own.dependency('db').delay('shop', 50);
  const sent = randomBytes(40 * 2 ** 20);

  const received = await buffer(connect({ port, host: '127.0.0.1', allowHalfOpen: true }).end(sent));

  expect(digest(received)).toBe(digest(sent));
  echo.close();
});
