import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Choreography, type EnactOptions } from 'choreo-rehearsal';

interface Noted {
  readonly pid: number;
  readonly args: string[];
  readonly file: string;
  readonly override: { services: Record<string, Record<string, unknown>>; volumes: Record<string, object> };
}

const root = mkdtempSync(path.join(tmpdir(), 'compose-'));
afterAll(() => rmSync(root, { recursive: true }));
let folder: string;
beforeEach(() => void (folder = mkdtempSync(path.join(root, 'case-'))));

const SHOP = `roles: { shop: { address: 'shop:80' }, bank: { address: 'bank:80' } }
services: { shop: { container: shop }, bank: { container: bank } }`;

const RESOLVER = expect.stringMatching(/:\/etc\/resolv\.conf:ro,z$/) as string;

function load(compose: string, descriptor: string, mode = 'fail'): Promise<Choreography> {
  const command = [
    process.execPath,
    path.join(__dirname, 'fixtures/run-recorder.js'),
    `${folder}/noted`,
    mode,
    'compose',
  ];
  const settings = JSON.stringify({ files: ['compose.yaml'], ...(mode !== 'none' && { command }) });
  writeFileSync(`${folder}/compose.yaml`, compose);
  writeFileSync(`${folder}/choreography.yaml`, `version: 1\ncompose: ${settings}\n${descriptor}`);
  return Choreography.load(`${folder}/choreography.yaml`);
}

function noted(): Noted {
  return JSON.parse(readFileSync(`${folder}/noted`, 'utf8')) as Noted;
}

/** The containers that the run would have made. */
async function containersOf(
  compose: string,
  descriptor = SHOP,
  options?: EnactOptions,
): Promise<Noted['override']['services']> {
  await expect((await load(compose, descriptor)).enact(options)).rejects.toThrow(
    /did not make the containers/,
  );
  const ours = Object.entries(noted().override.services).filter(([name]) => name.startsWith('rehearsal-'));
  return Object.fromEntries(ours.map(([name, service]) => [name.replace('rehearsal-', ''), service]));
}

test('what is mocked, replaced or not depended on is not made', async () => {
  const compose = `services:
  shop: { image: a, depends_on: [bank, db, cache] }
  bank: { image: b, depends_on: [vault] }
  cache: { image: c, depends_on: [disk] }
  db: { image: d }
  vault: { image: e }
  disk: { image: f }
  dashboard: { image: g, depends_on: [shop] }`;
  const descriptor = `${SHOP}\ndependencies: { db: { container: db, port: 1 } }`;
  const db = { command: [process.execPath, '-e', 'net.createServer().listen(${port}, "127.0.0.1")'] };

  const made = await containersOf(compose, descriptor, { mock: ['bank'], dependencies: { db } });

  expect(Object.keys(made).sort()).toEqual(['cache', 'disk', 'shop']);
});

test("a server cannot write to the user's folders and external volumes, and nobody reaches its old data", async () => {
  mkdirSync(`${folder}/schema`);
  const compose = `services:
  shop: { image: a, volumes: ['./src:/src', './pg:/backup'] }
  bank: { image: b }
  db:
    image: d
    volumes: ['./pg:/var/lib/postgresql/data', 'real:/data', './schema:/docker-entrypoint-initdb.d', 'real2:/odd', 'nfs:/shared']
volumes:
  real: { external: true }
  real2: { external: true }
  nfs: { name: theirs, driver_opts: { type: none, o: bind, device: /srv } }`;

  const { db, shop } = await containersOf(
    compose,
    `${SHOP}\ndependencies: { db: { container: db, port: 1 } }`,
  );

  const own = { type: 'volume', source: expect.stringMatching(/^rehearsal/) as string, read_only: false };
  expect(db?.volumes).toMatchObject([
    own,
    own,
    { type: 'bind', read_only: true },
    { source: 'real2', read_only: true },
    own,
    RESOLVER,
  ]);
  const [data, , , , shared] = db?.volumes as { source: string }[];
  expect(shop?.volumes).toMatchObject([
    `${path.join(folder, 'src')}:/src:rw`,
    { source: data?.source },
    RESOLVER,
  ]);
  expect(noted().override.volumes[shared?.source ?? '']).toEqual({});
});

test("a build never takes a tag of the user's, even for a service that only names the image", async () => {
  const compose = `services:
  shop: { image: 'app:1', pull_policy: always }
  bank: { image: 'app:1', build: { context: ., tags: ['app:latest'] } }`;

  const { shop } = await containersOf(compose, SHOP, { mock: ['bank'] });

  expect(shop).toMatchObject({
    build: { context: folder },
    image: expect.stringMatching(/^rehearsal-\w+-shop$/) as string,
  });
  expect(JSON.stringify(shop)).not.toMatch(/app:|always/);
});

test('an image needs no Compose service', async () => {
  const descriptor = `roles: { shop: }\ndependencies: { My DB: { image: 'redis:7', address: 'db:6379', env: { AT: '\${port}$' } } }`;

  expect(await containersOf('services: {}', descriptor)).toMatchObject({
    'my-db': {
      image: 'redis:7',
      environment: { AT: '6379$$' },
      ports: [expect.stringMatching(/^127\.0\.0\.1:\d+:6379$/)],
    },
  });
});

test('a failure shows no secret, and the override is gone', async () => {
  const compose =
    'services: { shop: { image: a, environment: [DB_PASSWORD=open-sesame-42] }, bank: { image: b } }';

  const error = await (await load(compose, SHOP)).enact().catch(String);

  expect(error).toMatch(/no such image/);
  expect(error).not.toContain('open-sesame');
  expect(existsSync(path.dirname(noted().file))).toBe(false);
});

test.each([
  ['a service', SHOP],
  ['a dependency', 'roles: { shop: }\ndependencies: { db: { container: bank, port: 1, readyTimeout: 1 } }'],
])('the build of %s takes as long as it needs, and an abort ends it', async (_what, descriptor) => {
  const choreography = await load('services: { shop: { image: a }, bank: { image: b } }', descriptor, 'hang');
  const abort = new AbortController();
  const outcome = choreography.enact({ signal: abort.signal }).catch(String);
  while (!existsSync(`${folder}/noted`)) await sleep(10);
  expect(await Promise.race([outcome, sleep(100, 'building')])).toBe('building');

  abort.abort();

  expect(await outcome).toMatch(/stopped|abort/);
  expect(() => process.kill(noted().pid, 0)).toThrow(/ESRCH/);
});

test.each([
  ['shop: { image: a, network_mode: host }', /"shop" has "network_mode".*run the service by a "command"/],
  ['shop: { image: a, volumes_from: [bank] }', /"shop" has "volumes_from"/],
  [
    'shop: { image: a, depends_on: [x] }, x: { image: x, depends_on: [y] }, y: { image: y, depends_on: [x] }',
    /wait for each other: x, y/,
  ],
])('refuses %s', async (services, message) => {
  await expect((await load(`services: { bank: { image: b }, ${services} }`, SHOP)).enact()).rejects.toThrow(
    message,
  );
});

test('with no daemon, or no engine, the error says how to go on', async () => {
  const compose = 'services: { shop: { image: a }, bank: { image: b } }';
  await expect((await load(compose, SHOP, 'no-daemon')).enact()).rejects.toThrow(
    /does not answer: Cannot connect to the daemon[^]*Install and start Docker or podman[^]*"command"/,
  );

  const { PATH } = process.env;
  process.env.PATH = folder;
  const enacting = (await load(compose, SHOP, 'none')).enact().finally(() => (process.env.PATH = PATH));
  await expect(enacting).rejects.toThrow(/docker is not installed\.\s+podman is not installed/);
});

test('a hosts entry that leads out is dropped unless it is allowed', async () => {
  const hosts = "['legacy.test:192.0.2.1', 'repo.test:192.0.2.2', 'here.test:host-gateway']";
  const compose = `services: { shop: { image: a, extra_hosts: ${hosts} }, bank: { image: b } }`;

  const { shop } = await containersOf(compose, SHOP, { network: { allow: ['repo.test:443'] } });

  expect(shop?.extra_hosts).toEqual(['repo.test:192.0.2.2', 'here.test:host-gateway', 'shop:0.0.0.0']);
});

test('with no address, a container keeps its own DNS', async () => {
  const compose = "services: { shop: { image: a, expose: [80], extra_hosts: ['legacy.test:192.0.2.1'] } }";

  const { shop } = await containersOf(compose, 'roles: { shop: }\nservices: { shop: { container: shop } }');

  expect(shop).toMatchObject({ volumes: [], extra_hosts: ['legacy.test:192.0.2.1'] });
});

test.each([
  "roles: { shop: { address: ['shop:80', 'shop:9090'] } }\nservices: { shop: { container: shop } }",
  "roles: { app: }\ndependencies: { shop: { container: shop, address: ['shop:80', 'shop:9090'] } }",
])("a container's second port is not led to its first: %s", async (descriptor) => {
  const choreography = await load('services: { shop: { image: a, expose: [80, 9090] } }', descriptor);

  await expect(choreography.enact()).rejects.toThrow(/ports 80 and 9090[^]*allow: \['shop:9090'\]/);
});

test('a volume keeps its modes, but takes no private label from the user', async () => {
  for (const name of ['a', 'b', 'c']) mkdirSync(`${folder}/${name}`);
  const compose = `services:
  shop: { image: a, volumes: ['./a:/a:ro,z', './b:/b:Z', './c:/c:rslave', './new:/new', 'kept:/kept:nocopy'] }
  bank: { image: b }
volumes: { kept: }`;

  const { shop } = await containersOf(compose);

  expect(shop?.volumes).toMatchObject([
    `${path.join(folder, 'a')}:/a:ro,z`,
    `${path.join(folder, 'b')}:/b:rw,z`,
    { target: '/c', bind: { propagation: 'rslave' } },
    `${path.join(folder, 'new')}:/new:rw`,
    { target: '/kept', volume: { nocopy: true } },
    RESOLVER,
  ]);
});

test.each([
  "command: 'serve --with ${DB_PASSWORD}'",
  "command: 'redis-server --requirepass open-sesame-42'",
  "command: 'serve --password=open-sesame-42'",
  "healthcheck: { test: 'check ${DB_PASSWORD}' }",
  'build: { context: ., args: { NPM_TOKEN: open-sesame-42 } }',
])('a failure shows no secret from %s', async (setting) => {
  writeFileSync(`${folder}/.env`, 'DB_PASSWORD=open-sesame-42');
  const compose = `services: { shop: { image: a, ${setting} }, bank: { image: b } }`;

  const error = await (await load(compose, SHOP)).enact().catch(String);

  expect(error).toMatch(/no such image.*(serve|check|NPM_TOKEN)/);
  expect(error).not.toContain('open-sesame');
});
