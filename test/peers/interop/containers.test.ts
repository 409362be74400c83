import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Choreography, MockResponse, Role, Service, type Run, type ServiceOptions } from 'choreo-rehearsal';
import { usePodman } from './containers-engine';
import { fixture, scratchFolder } from './programs';

const { composeV2, image, podman } = usePodman();
const folder = scratchFolder();
const data = path.join(folder, 'data');
const volume = path.basename(image);
mkdirSync(data);
writeFileSync(path.join(data, 'precious'), '');
Object.assign(process.env, { TEST_DATA: data, TEST_VOLUME: volume });

async function ask(run: Run, role: string, action: string, argument = ''): Promise<string> {
  return (await fetch(`${run.url(role)}?${action}=${encodeURIComponent(argument)}`)).text();
}

function callsOf(run: Run): string[] {
  return run.trace.messages
    .filter(({ kind }) => kind === 'request')
    .map(({ from, to }) => `${from ?? '?'} -> ${to}`);
}

/** What the engine has of any run. */
async function ofRuns(): Promise<string[]> {
  const lists = await Promise.all([
    podman('ps', '--all', '--format', '{{.Names}},{{.Networks}}'),
    podman('network', 'ls', '--format', '{{.Name}}'),
    podman('images', '--format', '{{.Repository}}'),
  ]);
  return [
    ...lists.flat().filter((name) => name.includes('rehearsal-')),
    ...(await podman('volume', 'ls', '--quiet')),
  ].sort();
}

let before: string[];
beforeAll(async () => void (before = await ofRuns()));

describe('a system of containers, a mock and a process, by Compose v2', () => {
  let run: Run;
  let imageId: string[];
  beforeAll(async () => {
    const descriptor = path.join(folder, 'choreography.yaml');
    const compose = JSON.stringify({ files: [fixture('containers/compose.yaml')], command: [composeV2] });
    const text = readFileSync(fixture('containers/choreography.yaml'), 'utf8');
    writeFileSync(
      descriptor,
      text.replace('compose.yaml', compose).replace('app/app.js', fixture('containers/app/app.js')),
    );
    imageId = await podman('inspect', '--format', '{{.Id}}', image);
    run = await (await Choreography.load(descriptor)).enact({ mock: ['bank'] });
  });
  beforeEach(() => run.reset());
  afterAll(() => run.stop());

  test('nginx and Node reach their partners through their own edges, even one that is slow to listen', async () => {
    await run.service('stock').restart();

    expect(await ask(run, 'web', 'get', 'http://stock:8080')).toBe('stock');
    expect(await ask(run, 'stock', 'get', 'http://ledger:8080')).toBe('ledger');
    expect(callsOf(run)).toEqual([
      '? -> web',
      'web -> shop',
      'shop -> stock',
      '? -> stock',
      'stock -> ledger',
    ]);
  });

  test.each(['warehouse', 'depot'])('the name %s does not lead around the edge', async (name) => {
    expect(await ask(run, 'shop', 'get', `http://${name}:8080`)).toBe('stock');
    expect(callsOf(run)).toContain('shop -> stock');
  });

  test.each(['http://bank:8080', 'https://pay.test', 'BANK'])('a mock answers at %s', async (url) => {
    run.mock('bank').returnFor('GET /', new MockResponse().replyWith('paid'));

    expect(await ask(run, 'shop', 'get', url)).toBe('paid');
    expect(callsOf(run)).toContain('shop -> bank');
    run.verify();
  });

  test.each([
    ['get', 'https://tracker.test', 'ENOTFOUND', 'tracker.test'],
    ['redis', 'cloud.test:6379 ping', 'ENOTFOUND', 'cloud.test'],
    ['resolve', 'direct.test', 'ENOTFOUND', 'direct.test'],
    ['get', 'http://web', 'ENOTFOUND', 'web'],
    ['redis', 'stock:9091 ping', 'ECONNRESET', 'stock:9091'],
  ])('%s %s is refused, and fails verify()', async (action, argument, code, place) => {
    expect(await ask(run, 'shop', action, argument)).toBe(`failed: ${code}`);

    expect(() => run.verify()).toThrow(
      `"shop" tried to reach ${place}, which the choreography does not name`,
    );
  });

  test('names are judged over TCP too', async () => {
    expect(await ask(run, 'shop', 'overTcp', 'stock')).toMatch(/^[\d.]+ +STREAM stock/);
    expect(await ask(run, 'shop', 'overTcp', 'tracker.test')).toBe('none\n');

    expect(() => run.verify()).toThrow('"shop" tried to reach tracker.test,');
  });

  test("a look-up of a container's own name is no call", async () => {
    expect(await ask(run, 'shop', 'resolve')).toBe('failed: ENOTFOUND');

    run.verify();
  });

  test('an allowed host, and an allowed port of a container, are reached unrecorded', async () => {
    const [cache = ''] = await podman(
      'ps',
      '--filter',
      'name=^rehearsal-.*-cache$',
      '--format',
      '{{.Names}}',
    );
    const network = cache.replace(/-cache$/, '');
    const binds = ['--volume=/usr:/usr:ro', `--network=${network}`, '--network-alias=repo.test'];
    const redis = ['redis-server', '--protected-mode', 'no', '--save', ''];
    await podman('run', '--detach', `--label=choreo-rehearsal.run=${network}`, ...binds, image, ...redis);

    while ((await ask(run, 'shop', 'redis', 'repo.test:6379 ping')) !== '+PONG') await sleep(20);
    expect(await ask(run, 'shop', 'get', 'http://stock:9090')).toBe('admin');
    expect(callsOf(run)).not.toContain('shop -> stock');
    run.verify();
  });

  test('its environment stays text, and has its own way to a dependency', async () => {
    const [literal, address] = (await ask(run, 'shop', 'env', 'PARTS')).split(' ');

    expect(literal).toBe('127.0.0.1');
    expect(await ask(run, 'shop', 'redis', `${address} ping`)).toBe('+PONG');
    expect(await ask(run, 'shop', 'env', 'PRICE')).toBe('$5 "net"');
  });

  test('a migration has run once, and a service that the descriptor leaves out is reached directly', async () => {
    expect(await ask(run, 'shop', 'redis', 'db:6379 get migrations')).toBe('1');
    expect(await ask(run, 'shop', 'redis', 'cache:6379 ping')).toBe('+PONG');
  });

  test('the death of such a service is told too, and a reset starts it', async () => {
    void ask(run, 'shop', 'redis', 'cache:6379 shutdown').catch(() => undefined);
    while (!run.timeline().includes('died')) await sleep(20);
    expect(() => run.verify()).toThrow(/The Compose service "cache" exited with code 0, unasked/);

    await run.reset();

    while ((await ask(run, 'shop', 'redis', 'cache:6379 ping')) !== '+PONG') await sleep(20);
    expect(await ask(run, 'shop', 'redis', 'db:6379 get migrations')).toBe('1');
  });

  test("a reset runs in the database's container, which has none of the user's data", async () => {
    expect(await ask(run, 'shop', 'redis', 'db:6379 incr basket')).toBe(':1');
    await run.reset();

    expect(await ask(run, 'shop', 'redis', 'db:6379 incr basket')).toBe(':1');
    expect(readdirSync(data)).toEqual(['precious']);
    expect(await podman('volume', 'ls', '--quiet')).not.toContain(volume);
  });

  test('one container can be cut off from a database', async () => {
    run.dependency('db').cut('shop', { reconnect: false });

    expect(await ask(run, 'shop', 'redis', 'db:6379 ping')).toBe('failed: ECONNRESET');
    expect(await ask(run, 'stock', 'redis', 'db:6379 ping')).toBe('+PONG');
  });

  test('megabytes pass both ways at once, with a half-close', async () => {
    const echoes = ['shop', 'stock', 'shop'].map((role) => ask(run, role, 'echo', 'mirror:7'));

    expect(await Promise.all(echoes)).toEqual(['true', 'true', 'true']);
  });

  test('a death is told with its output whatever "restart" says, and a reset starts it at the same address', async () => {
    const { origin } = run.service('shop');
    await ask(run, 'shop', 'crash');
    while (!run.timeline().includes('died')) await sleep(20);

    expect(() => run.verify()).toThrow(/"shop" exited with code 7, unasked[^]*out of stock/);
    await run.reset();
    expect(run.service('shop').origin).toBe(origin);
    expect(await ask(run, 'web', 'get', 'http://stock:8080')).toBe('stock');
    expect(callsOf(run)).toContain('shop -> stock');
  });

  test('a kill is no death, and the role can be scaled', async () => {
    await run.service('stock').kill();
    expect((await fetch(run.url('stock'))).status).toBe(502);
    run.verify();

    await run.reset();
    await run.scale('stock', 2);
    for (let call = 0; call < 2; call++) await ask(run, 'stock', 'get', 'http://ledger:8080');

    expect(callsOf(run).filter((call) => call.endsWith('ledger'))).toEqual([
      'stock -> ledger',
      'stock -> ledger',
    ]);
  });

  test("ports are published on loopback alone, and the end leaves nothing but the user's image", async () => {
    const ports = await podman('ps', '--filter', 'label=choreo-rehearsal.run', '--format', '{{.Ports}}');
    expect(new Set(ports.map((port) => port.split(':')[0]))).toEqual(new Set(['127.0.0.1']));

    await run.stop();

    expect(await ofRuns()).toEqual(before);
    expect(await podman('inspect', '--format', '{{.Id}}', image)).toEqual(imageId);
  });
});

describe('by podman-compose', () => {
  const compose = { files: [fixture('containers/compose.yaml')], command: 'podman-compose' };
  const only = (container: string, options: ServiceOptions = {}): Choreography =>
    new Choreography({
      compose,
      roles: [new Role(container, undefined, { address: `${container}:8080` })],
      services: [new Service({ name: container, container, ...options })],
    });

  test('two runs of one file do not meet', async () => {
    const runs = await Promise.all([
      only('stock').enact(),
      only('stock', { env: { NAME: 'other' } }).enact(),
    ]);
    try {
      expect(await Promise.all(runs.map((run) => ask(run, 'stock', 'name')))).toEqual(['stock', 'other']);
    } finally {
      await Promise.all(runs.map((run) => run.stop()));
    }
    expect(await ofRuns()).toEqual(before);
  });

  test('a start that fails says why, and leaves nothing', async () => {
    const failures = await Promise.all(
      [
        only('stock', { port: 9, readyTimeout: 1500 }),
        only('stock', { env: { PORT: 'no/such/socket' } }),
        only('bank'),
        only('fetcher'),
      ].map((choreography) => choreography.enact().then((run) => run.stop(), String)),
    );

    expect(failures).toEqual([
      expect.stringMatching(
        /not ready within 1500 ms: nothing accepts connections on port 9 of its container/,
      ),
      expect.stringMatching(/"stock" exited with code 1 before it was ready[^]*no\/such\/socket/),
      expect.stringMatching(/podman-compose did not make the containers of "bank"[^]*bank\.invalid/),
      expect.stringMatching(/before it was ready[^]*"fetcher" tried to reach files\.test,/),
    ]);
    expect(await ofRuns()).toEqual(before);
  });

  test('nothing is left when the test process is killed', async () => {
    const script = `const { Choreography, Role, Service } = require('choreo-rehearsal');
      new Choreography({ compose: ${JSON.stringify(compose)}, roles: [new Role('stock')],
        services: [new Service({ name: 'stock', container: 'stock' })] }).enact().then(() => console.log('up'));`;
    const child = spawn(process.execPath, ['-e', script], {
      env: process.env,
      cwd: __dirname,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    await once(child.stdout, 'readable');
    expect(await ofRuns()).not.toEqual(before);

    child.kill('SIGKILL');

    // podman fails to list its images while one of them is being removed.
    const hasMore = (): Promise<boolean> =>
      ofRuns().then(
        ({ length }) => length > before.length,
        () => true,
      );
    for (let tries = 0; tries < 100 && (await hasMore()); tries++) await sleep(100);
    expect(await ofRuns()).toEqual(before);
  });
});
