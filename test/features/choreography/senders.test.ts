import { once } from 'node:events';
import { connect } from 'node:net';
import { Service, type RSClient } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { ask, choreographyOf, RELAY, relay } from './relays';

/** Starts the relay as its child, as `npm start` does. */
const WRAPPED = [
  ...[process.execPath, '-e'],
  "require('child_process').spawn(process.execPath, [process.argv[1]], { stdio: 'inherit' })",
  RELAY,
];

const run = useChoreography(
  choreographyOf(
    ['market', 'ann', 'bob', 'buyer', 'seller', 'clerk'],
    [
      relay('market', { env: { ADVERTISED: '${intercepted.url}' } }),
      relay('ann'),
      relay('bob', { command: WRAPPED }),
      relay('trader', { plays: ['buyer', 'seller'] }),
      new Service({ name: 'clerk', start: () => () => undefined }),
    ],
  ),
);

/** Tells a service the market's address, as a registry would, and has it call there. */
async function visit(name: string, path = 'count'): Promise<number> {
  const address = encodeURIComponent(`${run.url('market').replace(/\/$/, '')}/${path}`);
  return (await run.client<RSClient>(name).get(`/visit/${address}`)).status;
}

function senders(): string[] {
  const requests = run.trace.filter({ to: 'market', kind: 'request' }).messages;
  return requests.map(({ from, fromService }) => `${from} ${fromService}`);
}

test('a command is named, also under a wrapper, and by its service if it plays several roles', async () => {
  for (const name of ['ann', 'bob', 'buyer']) await visit(name);
  await ask(run, 'market', '/count');

  expect(senders()).toEqual(['ann ann', 'bob bob', 'undefined trader', 'test undefined']);
  expect(run).toHaveMessage({ from: 'market', to: 'bob', status: 200 }, 1);
});

test('callers that come at once are not mixed up', async () => {
  const names = Array.from({ length: 40 }, (_, index) => (index % 3 === 0 ? 'ann' : 'bob'));
  await Promise.all(names.map((name) => visit(name, `count/${name}`)));

  expect(run).toHaveMessage({ from: 'ann', operation: 'GET /count/ann' }, 14);
  expect(run).toHaveMessage({ from: 'bob', operation: 'GET /count/bob' }, 26);
});

test('a fault on one edge spares the others, and one on any edge spares none', async () => {
  run.edge('ann', 'market').on().drop();
  expect([await visit('ann'), await visit('bob')]).toEqual([502, 200]);

  run.edge('*', 'market').on({ operation: 'GET /env' }).drop();
  expect(await visit('bob', 'env')).toBe(502);
  expect(run.edge('bob', 'market').trace.filter({ kind: 'request' }).messages).toHaveLength(2);
});

test('a caller that is no command stays unknown', async () => {
  await fetch(`${new URL(run.url('market')).origin}/count`);

  expect(senders()).toEqual(['undefined undefined']);
  expect(() => run.edge('clerk', 'market')).toThrow("use edge('*', 'market')");
});

test("the test's load reaches an advertised service, and is recorded", async () => {
  const options = { duration: 100, warmUp: 0 };
  const load = await run.client<RSClient>('market').multipleRequest('GET /count', {}, 50, options);

  expect(load.errors).toEqual([]);
  expect(senders()).toEqual(Array(5).fill('undefined undefined'));
});

test('a caller that resets its connection at once does no harm', async () => {
  const socket = connect(Number(new URL(run.url('market')).port), '127.0.0.1');
  await once(socket, 'connect');
  socket.resetAndDestroy();

  expect(await visit('ann')).toBe(200);
});

test('a service is known after a restart, and so is each of its nodes', async () => {
  await run.service('ann').restart();
  await run.scale('ann', 2);
  const pids = new Set([(await ask(run, 'ann', '/count')).pid, (await ask(run, 'ann', '/count')).pid]);
  await visit('ann');
  await visit('ann');

  expect(pids.size).toBe(2);
  expect(senders()).toEqual(['ann ann', 'ann ann']);
});
