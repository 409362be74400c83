import { once } from 'node:events';
import { createServer } from 'node:net';
import { Choreography, Role, Service, type Run, type ServiceOptions } from 'choreo-rehearsal';
import { COMMAND, role, service, type Health } from './choreography-shop';

const [SERVING, NOT_SERVING] = [1, 2];
const [NOT_FOUND, UNAVAILABLE, UNAUTHENTICATED] = [{ code: 5 }, { code: 14 }, { code: 16 }];
const STOCK = 'shop.v1.StockService';

function enact(
  health: Health | undefined,
  options: ServiceOptions = {},
  played = role('stock'),
): Promise<Run> {
  return new Choreography({ roles: [played], services: [service('stock', options, health)] }).enact();
}

/** It gives `early` for `name` three times, and otherwise says that it serves. */
function lateFor(name: string, early: ReturnType<Health>): Health & { left: number } {
  const health = (asked: string) => (asked === name && health.left-- > 0 ? early : SERVING);
  health.left = 3;
  return health;
}

test.each([
  ['the server is not serving', '', NOT_SERVING],
  ["its role's service is not serving", STOCK, NOT_SERVING],
  ['the server is unavailable', '', UNAVAILABLE],
])('a service is waited for while %s, and the trace has no probe', async (_title, name, early) => {
  const health = lateFor(name, early);

  await using run = await enact(health);

  expect(health.left).toBe(-1);
  expect(run.trace.messages).toEqual([]);
});

test('it is waited for again after a restart', async () => {
  const health = lateFor('', NOT_SERVING);
  await using run = await enact(health);
  health.left = 3;

  await run.service('stock').restart();

  expect(health.left).toBe(-1);
});

test.each<[string, Health | undefined]>([
  ['has no health service', undefined],
  ['knows no name', () => NOT_FOUND],
  ['wants a login', () => UNAUTHENTICATED],
  ['has another service that is not serving', (name) => (name.includes('Cart') ? NOT_SERVING : SERVING)],
])('a service that %s is ready when it answers', async (_title, health) => {
  await using run = await enact(health);

  expect(run.service('stock').isRunning).toBe(true);
});

test('`ready: port` does not ask', async () => {
  const health = lateFor('', NOT_SERVING);

  await (await enact(health, { ready: 'port' })).stop();

  expect(health.left).toBe(3);
});

test.each([
  ['serving', ''],
  [{ serving: 'database' }, 'database'],
] as const)('`ready: %j` needs no contract', async (ready, name) => {
  const health = lateFor(name, NOT_FOUND);

  await (await enact(health, { ready }, new Role('stock'))).stop();

  expect(health.left).toBe(-1);
});

describe('at the deadline', () => {
  const readyTimeout = 2000;

  test.concurrent('it says what the health service said', async () => {
    const start = enact((name) => (name === STOCK ? NOT_SERVING : SERVING), { readyTimeout });

    await expect(start).rejects.toThrow(
      `The service "stock" was not ready within 2000 ms: its health service says NOT_SERVING of "${STOCK}"`,
    );
  });

  test.concurrent('`ready: serving` does not settle for a server with no health service', async () => {
    await expect(enact(undefined, { ready: 'serving', readyTimeout })).rejects.toThrow(
      /not ready within 2000 ms: its health check fails .*UNIMPLEMENTED/,
    );
  });

  test.concurrent('a port that only accepts connections is not enough', async () => {
    const start: ServiceOptions['start'] = async ({ PORT }) => {
      const server = createServer((socket) => socket.destroy());
      await once(server.listen(Number(PORT), '127.0.0.1'), 'listening');
      return () => server.close();
    };

    await expect(enact(undefined, { start, readyTimeout })).rejects.toThrow('its health check fails');
  });
});

test('a command that was moved from its fixed port is asked where it listens', async () => {
  const services = [
    new Service({ name: 'stock', command: COMMAND, port: 17070, env: { HEALTH: SERVING }, ready: 'serving' }),
  ];

  await using run = await new Choreography({ roles: [new Role('stock')], services }).enact();

  expect(run.service('stock').origin).not.toContain('17070');
});

test('a name that is no text is refused', () => {
  expect(() => enact(undefined, { ready: { serving: true as never } })).toThrow(
    'services.stock.ready.serving: expected the name of a service, such as shop.Cart, not true.',
  );
});
