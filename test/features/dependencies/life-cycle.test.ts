import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Choreography, Role } from 'choreo-rehearsal';
import { say, shopsWith, store, type Dependency } from './shops';

const db = { command: store('serve'), reset: store('clear') };

function accepts(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(Boolean(socket.destroy())));
    socket.on('error', () => resolve(false));
  });
}

test('services share a dependency whose bytes are not recorded, and a reset empties it', async () => {
  await using run = await shopsWith(db).enact();
  await say(run, 'north', 'milk');
  expect(await say(run, 'south', 'list')).toBe('milk');
  expect(run.trace.messages.map(({ to }) => to)).toEqual(['north', 'test', 'south', 'test']);
  run.verify();

  await run.reset();

  expect(await say(run, 'south', 'list')).toBe('');
});

test('the end of the run ends it and removes its folder', async () => {
  const run = await shopsWith({ ...db, env: { FOLDER: '${folder}' } }).enact();
  const { port, output } = run.dependency('db');
  const folder = output[0]!.replace('folder ', '');
  expect([await accepts(port), existsSync(folder)]).toEqual([true, true]);

  await run.stop();

  expect([await accepts(port), existsSync(folder)]).toEqual([false, false]);
});

test('the set-up calls are made again after a reset has wiped what they stored', async () => {
  await using run = await shopsWith(db, { setUp: [{ call: 'north', operation: 'GET /bread' }] }).enact();
  await say(run, 'north', 'milk');

  await run.reset();

  expect(await say(run, 'north', 'list')).toBe('bread');
});

test('init runs after each start, and a reset starts a dependency that the test has killed', async () => {
  await using run = await shopsWith({ command: store('serve'), init: store('seed') }).enact();
  await say(run, 'north', 'milk');
  await run.dependency('db').restart();
  expect(await say(run, 'south', 'list')).toBe('seed');

  await run.dependency('db').kill();
  expect(await say(run, 'north', 'list')).toMatch(/^(ECONNRESET|EPIPE|closed)$/);
  run.verify();
  await run.reset();

  expect(await say(run, 'north', 'list')).toBe('seed');
});

test('one that dies unasked fails the run', async () => {
  await using run = await shopsWith(db).enact();
  const waiting = run.trace.waitFor({ operation: 'never' }, { timeout: 20_000 });
  const failure = expect(waiting).rejects.toThrow('The dependency "db" exited with code 3, unasked');

  await say(run, 'north', 'crash').catch(() => undefined);

  await failure;
  expect(() => run.verify()).toThrow('"db" exited with code 3');
});

test('services start only once its check has passed', async () => {
  const secondTry = `const fs = require('fs'); if (!fs.existsSync(process.argv[1])) { fs.writeFileSync(process.argv[1], ''); process.exit(1) }`;
  const ready = { command: [process.execPath, '-e', secondTry, '${folder}/tried'] };
  await using run = await shopsWith({ ...db, ready }).enact();
  expect(await say(run, 'north', 'milk')).toBe('1');

  const never = { command: [process.execPath, '-e', 'console.log("recovering"); process.exit(2)'] };
  await expect(shopsWith({ ...db, ready: never, readyTimeout: 3000 }).enact()).rejects.toThrow(
    /"db" was not ready within 3000 ms: its check exited with code 2[^]*recovering/,
  );
});

test('a reset that fails is an error, with its output', async () => {
  const reset = [process.execPath, '-e', 'console.error("no such table"); process.exit(1)', '${port}'];
  await using run = await shopsWith({ ...db, reset }).enact();

  await expect(run.reset()).rejects.toThrow(/its "reset" exited with code 1[^]*no such table/);
});

test('a server that runs already is reset only if it is disposable, and is left running', async () => {
  await using owner = await shopsWith(db).enact();
  await say(owner, 'north', 'precious');
  const endpoint = `127.0.0.1:${owner.dependency('db').port}`;
  expect(() => shopsWith({ endpoint, reset: db.reset })).toThrow(/dependencies.db.reset: .*disposable: true/);
  await expect(shopsWith(db).enact({ dependencies: { db: { endpoint } } })).rejects.toThrow(
    'disposable: true',
  );

  const guest = await shopsWith({ endpoint }).enact();
  await guest.reset();
  expect(await say(guest, 'north', 'list')).toBe('precious');
  await expect(guest.dependency('db').kill()).rejects.toThrow('only an address');
  await guest.stop();

  await using wiper = await shopsWith({ endpoint, reset: db.reset, disposable: true }).enact();
  await wiper.reset();
  expect(await say(owner, 'north', 'list')).toBe('');
});

test.each<[Dependency, string]>([
  [{}, 'dependencies.db: it needs a command, a container, an image, or the endpoint'],
  [{ command: 'redis-server' }, 'dependencies.db.command: the run chooses a free port'],
  [
    { ...db, env: { DATA: '${folder}' }, reset: 'redis-cli flushall' },
    'dependencies.db.reset: it is not told ${port}',
  ],
  [
    { ...db, env: { REDIS_PORT: '${port}' }, reset: 'redis-cli flushall' },
    'so redis-cli would reach whatever listens on port 6379',
  ],
  [
    { endpoint: 'localhost:15432', disposable: true, reset: 'psql -c "truncate orders"' },
    'Pass it as an argument, or as PGPORT in "env"',
  ],
  [{ ...db, endpoint: 'localhost:1' }, 'it has both "command" and "endpoint"'],
  [{ command: 'serve ${port} ${bank.url}' }, '${bank.url} cannot stand here'],
  [{ ...db, address: 'db' }, 'dependencies.db.address: expected only a host and a port, such as db:5432'],
  [{ ...db, ready: 'healthy' }, 'only a container has a health check'],
  [{ container: 'db', port: 5432 }, 'Name that file under "compose"'],
  [{ image: 'redis' }, 'say which "port"'],
])('%j is refused', (dependency, problem) => {
  expect(() => shopsWith(dependency)).toThrow(problem);
});

test("a descriptor's commands run in its folder, and its errors name their line", async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'dependencies '));
  const file = path.join(folder, 'system.yaml');
  const lines = [
    'version: 1',
    'roles: { shop: }',
    'dependencies:',
    '  db:',
    '    command: node store.js serve ${port}',
  ];
  try {
    writeFileSync(path.join(folder, 'store.js'), `require(${JSON.stringify(store('')[1])})`);
    writeFileSync(file, lines.join('\n'));
    await using run = await (await Choreography.load(file)).enact();
    expect(await accepts(run.dependency('db').port)).toBe(true);
    expect(() => run.dependency('bd')).toThrow('There is no dependency "bd"');

    writeFileSync(file, [...lines, 'services:', '  shop:', '    command: shop ${db.url}'].join('\n'));
    await expect(Choreography.load(file)).rejects.toThrow(/system.yaml:8: .*has only a host and a port/);
  } finally {
    rmSync(folder, { recursive: true });
  }
});

test('a broker that the run starts is reached at its url, and ends with the run', async () => {
  const serve = `require('net').createServer(require('aedes')().handle).listen(process.argv[1], '127.0.0.1')`;
  const events = { command: [process.execPath, '-e', serve, '${port}'], url: 'mqtt://${host}:${port}' };
  const roles = [new Role('shop')];
  const run = await new Choreography({ roles, brokers: { events } }).enact();
  const port = Number(new URL(run.broker().url).port);

  await run.broker().publish('orders', { id: 7 });
  await run.stop();

  expect(run.trace.messages.map(({ body }) => body?.value)).toContainEqual({ id: 7 });
  expect(await accepts(port)).toBe(false);
  expect(
    () => new Choreography({ roles, brokers: { events: { ...events, url: 'mqtt://localhost' } } }),
  ).toThrow('brokers.events.url: the run starts this broker');
});
