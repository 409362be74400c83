import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import http from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import {
  bind,
  Choreography,
  MockResponse,
  never,
  precedes,
  respondsTo,
  Role,
  Service,
  toMermaid,
  Trace,
} from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { WebSocket, WebSocketServer } from 'ws';

async function serve(server, { PORT }) {
  await once(server.listen(Number(PORT), '127.0.0.1'), 'listening');
  return () => server.close().closeAllConnections();
}

/** Answers each order on a WebSocket. */
const kitchen = new Service({
  name: 'kitchen',
  start(env) {
    const server = http.createServer();
    new WebSocketServer({ server }).on('connection', (socket) =>
      socket
        .on('error', () => {})
        .on('message', (data) => socket.send(JSON.stringify({ ready: JSON.parse(data).order }))),
    );
    return serve(server, env);
  },
});

/** Keeps one socket to the kitchen for all its life. */
const counter = new Service({
  name: 'counter',
  needs: ['kitchen'],
  env: { KITCHEN: '${kitchen.url}', MENU: '${menu.url}' },
  async start(env) {
    const socket = new WebSocket(`${env.KITCHEN.replace('http', 'ws')}/orders`).on('error', () => {});
    await once(socket, 'open');
    const server = http.createServer(async (request, response) => {
      if (request.url === '/menu') return response.end(await (await fetch(`${env.MENU}/dishes`)).text());
      socket.send(JSON.stringify({ order: request.url.split('/').at(-1), password: 'open-sesame-42' }));
      response.writeHead(202).end();
    });
    const stop = await serve(server, env);
    return () => {
      socket.terminate();
      stop();
    };
  },
});

const roles = ['counter', 'kitchen', 'menu'].map((name) => new Role(name));
const run = useChoreography(new Choreography({ roles, services: [kitchen, counter] }));

const ordered = { from: 'counter', to: 'kitchen', body: { order: bind('dish') } };
const ready = { from: 'kitchen', to: 'counter', body: { ready: bind('dish') } };

async function order(...dishes) {
  for (const dish of dishes) await run.client('counter').request(`POST /orders/${dish}`);
  await run.trace.settled();
}

test.each(['soup', 'pie'])(
  'the test that orders %s sees its own frames on a socket from before it',
  async (dish) => {
    await order(dish);
    expect(
      run.trace.filter({ stream: { url: '/orders' } }).messages.map(({ body }) => body.value),
    ).toMatchObject([{ order: dish }, { ready: dish }]);
    expect(run).toHaveMessage(
      { from: 'kitchen', to: 'counter', operation: 'GET /orders', body: { ready: dish } },
      1,
    );
    await expect(run).toSatisfyRule(respondsTo(ready, ordered));
    await expect(run).toSatisfyRule(precedes(ordered, ready));
  },
);

test('a rule is broken by a frame that a fault on the edge has changed', async () => {
  run.edge('counter', 'kitchen').on({ from: 'kitchen', stream: {} }, { nth: 2 }).alter('ready', 'tea');
  await order('soup', 'pie');
  await expect(run.trace.snapshot()).not.toSatisfyRule(respondsTo(ready, ordered));
  await expect(run).not.toSatisfyRule(never({ body: { ready: 'tea' } }));
});

test("an edge's faults reach the frames of both directions", async () => {
  run
    .edge('counter', 'kitchen')
    .on({ kind: 'event', body: { order: 'soup' } })
    .drop();
  run
    .edge('counter', 'kitchen')
    .on({ stream: {}, body: { ready: 'pie' } })
    .duplicate();
  await order('soup', 'pie');
  expect(run).toHaveMessage({ body: { ready: 'pie' } }, 2);
  expect(run).not.toHaveMessage({ body: { ready: 'soup' } });
});

test('a mocked role streams through its edge', async () => {
  run.mock('menu').returnFor('GET /dishes', new MockResponse().replyWithStream('soup', 'pie', 'tea'));
  run.edge('counter', 'menu').on({ stream: {}, body: 'pie' }).drop();
  await run.client('counter').request('GET /menu');
  expect(run).toHaveMessage({ from: 'counter', kind: 'response', body: 'data: soup\n\ndata: tea\n\n' });
  expect(run).toHaveMessage({ from: 'menu', to: 'counter', stream: {}, outcome: 'delivered' }, 2);
});

test('frames are drawn, and saved without their secrets, though their request is of an earlier test', async () => {
  await order('soup');
  expect(toMermaid(run.trace).match(/-\)p\d: GET \/orders/g)).toHaveLength(2);

  const folder = mkdtempSync(path.join(tmpdir(), 'frames-'));
  try {
    const file = path.join(folder, 'trace.jsonl');
    await run.trace.save(file);
    expect(readFileSync(file, 'utf8')).not.toContain('open-sesame-42');
    const loaded = await Trace.load(file);
    expect(loaded).toHaveMessage({ stream: { url: '/orders' }, from: 'kitchen', body: { ready: 'soup' } }, 1);
    await expect(loaded).toSatisfyRule(respondsTo(ready, ordered));
  } finally {
    rmSync(folder, { recursive: true });
  }
});
