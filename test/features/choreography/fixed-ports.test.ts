import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Service, type RSClient, type Run, type ServiceOptions } from 'choreo-rehearsal';
import { freePort } from '@rehearsal/deployers';
import { choreographyOf } from './relays';

const STUBBORN = path.join(__dirname, 'fixtures/stubborn.js');

let port: number;
beforeEach(async () => (port = await freePort()));

function bound(name: string, { env, ...options }: ServiceOptions = {}): Service {
  const command = [process.execPath, STUBBORN, String(port)];
  return new Service({ name, port, command, env: { NAME: name, ...env }, ...options });
}

function moved(name: string): Service {
  return bound(name, { command: [process.execPath, STUBBORN, String(port), '${port}'] });
}

function enact(...services: Service[]): Promise<Run> {
  const roles = services.map(({ name }) => name);
  return choreographyOf(roles, services).enact();
}

async function answerOf(run: Run, name: string): Promise<unknown> {
  return (await run.client<RSClient>(name).get('/')).body.value;
}

async function serve(answer: string): Promise<Server & Disposable & { connections: number }> {
  const server = createServer((_, response) => response.end(answer));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const counted = Object.assign(server, {
    connections: 0,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  });
  return counted.on('connection', () => counted.connections++);
}

test.each<ServiceOptions>([
  {},
  { ready: { path: '/health' } },
  { ready: 'started', env: { DELAY: 100 } },
  { ready: { output: 'listening' } },
])('a command is reached at its fixed port, also after a restart, with %j', async (options) => {
  await using run = await enact(bound('shop', options));
  expect(await answerOf(run, 'shop')).toBe('shop');
  await run.service('shop').restart();

  expect(await answerOf(run, 'shop')).toBe('shop');
  expect(run.service('shop').origin).toBe(`http://127.0.0.1:${port}`);
});

test('a function is reached at its fixed port', async () => {
  const start = async (): Promise<() => void> => (await serve('function'))[Symbol.dispose];
  await using run = await enact(new Service({ name: 'shop', port, start, ready: 'port' }));

  expect(await answerOf(run, 'shop')).toBe('function');
});

test('a run that binds the port makes the next one wait', async () => {
  await using first = await enact(bound('first'));
  const starting = enact(bound('second'));
  expect(await Promise.race([starting, sleep(500, 'waiting')])).toBe('waiting');
  expect(await answerOf(first, 'first')).toBe('first');
  await first.stop();
  await using second = await starting;

  expect(await answerOf(second, 'second')).toBe('second');
});

test('services that were moved share the port with each other, and with a run that binds it', async () => {
  await using first = await enact(moved('a'), moved('b'));
  await using second = await enact(moved('c'), bound('d'));
  await first.scale('a', 2);
  await first.service('b').restart();

  const asked = [answerOf(first, 'a'), answerOf(first, 'b'), answerOf(second, 'c'), answerOf(second, 'd')];
  expect(await Promise.all(asked)).toEqual(['a', 'b', 'c', 'd']);
});

test('two Node services that listen on one port are both moved', async () => {
  const source = `require('http').createServer((_, reply) => reply.end(process.env.NAME)).listen(${port}, '127.0.0.1')`;
  const command = [process.execPath, '-e', source];
  await using run = await enact(bound('a', { command }), bound('b', { command }));

  expect([await answerOf(run, 'a'), await answerOf(run, 'b')]).toEqual(['a', 'b']);
});

test('a stranger on the port is never taken for the service, nor called', async () => {
  using stranger = await serve('stranger');
  await using run = await enact(moved('shop'));
  expect(await answerOf(run, 'shop')).toBe('shop');

  await expect(enact(bound('bank', { env: { DELAY: 200 } }))).rejects.toThrow(
    `Its port ${port} is taken by a program that is no service of this run.`,
  );
  await expect(
    enact(
      new Service({ name: 'idle', port, start: () => () => undefined, ready: 'port', readyTimeout: 100 }),
    ),
  ).rejects.toThrow(`none of its processes accepts connections on its port ${port}`);
  expect(stranger.connections).toBe(0);
});

test('of two services that bind one port, the loser names the other', async () => {
  await expect(enact(bound('shop'), bound('bank', { needs: ['shop'] }))).rejects.toThrow(
    new RegExp(`^The service "bank" exited[^]*Its port ${port} is taken by the service "shop"`),
  );
});

test('a service that binds its port cannot be scaled', async () => {
  await using run = await enact(bound('shop'));

  await expect(run.scale('shop', 2)).rejects.toThrow(
    `listens on its fixed port ${port}, which only one node can have`,
  );
  expect(await answerOf(run, 'shop')).toBe('shop');
});
