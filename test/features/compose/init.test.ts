import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { ROOT } from '../report/reported-run';
import { draft, each, init, type Draft } from './init-draft';
import { useProjects } from './read-cases';

const write = useProjects();
const sample = (name: string): Buffer => readFileSync(path.join(ROOT, 'docs/samples', name));

describe('a whole system', () => {
  let made: Draft;
  beforeAll(async () => {
    made = await draft(
      write({
        '.env': 'STOCK_PORT=7000',
        'db/Dockerfile': 'FROM postgres:16\nCOPY *.sql /docker-entrypoint-initdb.d/',
        'shop/Dockerfile': 'FROM node:22\nENV TAX_HOST=tax\nEXPOSE 9229 3000\nCMD ["node", "shop.js"]',
        'shop/shop.js': '',
        'nginx.conf': 'location / {\n  proxy_pass http://pages:8100/;\n  # proxy_pass http://shop:1234;\n}',
        'compose.override.yaml': 'services: { cache: { command: redis-server --port 6380 } }',
        'compose.yaml': `services:
  door: { image: nginx:1, volumes: ['./nginx.conf:/etc/nginx/conf.d/default.conf'] }
  pages: { image: pages }
  shop:
    build: shop
    environment:
      STOCK_URL: http://the-stock:\${STOCK_PORT}/users/@me
      DATABASE: Host=db;Port=5432;Username=cache
      DB_USER: cache
      BUS: amqp://bus
      PAY_URL: https://api.pay.test/v2
      REFUND_URL: https://api.pay.test/refunds?tell=a@shop.test
      CORS_ORIGIN: https://www.shop.test
      SMTP_HOST: mail.post.test
      SMTP_PORT: 587
    healthcheck: { test: 'wget -qO- http://localhost:3000/up || exit 1', interval: 20s, start_period: 5s }
    depends_on:
      db: { condition: service_healthy }
      migrate: { condition: service_completed_successfully }
      stock: { condition: service_started }
  stock: { image: stock, container_name: the-stock, hostname: unused, networks: { default: { aliases: [stock.internal] } } }
  tax:
    image: tax
    ports: ['1:9100', '2:8080']
    healthcheck: { test: [CMD, curl, -f, -X, POST, 'http://localhost:8080/probe'], interval: 5s }
  mailer: { image: mailer, environment: [BUS_HOST=bus] }
  migrate: { image: shop, depends_on: [db] }
  topics: { image: bitnami/kafka:3, command: kafka-topics.sh --create, depends_on: [log] }
  db: { build: db, healthcheck: { test: pg_isready, interval: 2s } }
  cache: { image: 'registry.test:5000/library/redis:7@sha256:00' }
  viewer: { image: mongo-express, profiles: [tools] }
  bus: { image: rabbitmq:4-management, ports: ['15672:15672'] }
  things: { image: eclipse-mosquitto }
  log: { image: confluentinc/cp-kafka }`,
      }),
      'compose.yaml',
    );
  });

  test('has a role for each service and each partner, at the addresses that are dialled', () => {
    expect(made.descriptor.compose).toBe('compose.yaml');
    expect(each(made.descriptor.roles, 'address')).toEqual({
      door: 'door:80',
      pages: 'pages:8100',
      shop: 'shop:3000',
      stock: ['stock:7000', 'stock.internal:7000', 'the-stock:7000'],
      tax: 'tax:8080',
      mailer: null,
      pay: 'https://api.pay.test',
    });
  });

  test('has its readiness from health checks, and its order from depends_on', () => {
    expect(made.descriptor.services).toMatchObject({
      shop: {
        container: 'shop',
        port: 3000,
        ready: { path: '/up' },
        readyTimeout: 65_000,
        needs: ['db', 'stock'],
      },
      tax: { ready: 'healthy' },
    });
  });

  test('knows dependencies and brokers by their images', () => {
    expect(made.descriptor.dependencies).toEqual({
      db: { container: 'db', address: 'db:5432', ready: 'healthy' },
      cache: { container: 'cache', address: 'cache:6380' },
    });
    expect(made.descriptor.brokers).toEqual({
      bus: { container: 'bus', address: 'bus:5672', url: 'amqp://${host}:${port}' },
      things: { container: 'things', address: 'things:1883', url: 'mqtt://${host}:${port}' },
      log: { container: 'log', address: 'log:9092', url: 'kafka://${host}:${port}', readyTimeout: 120_000 },
    });
  });

  test('shows its edges, and no others', () => {
    expect([...made.test.matchAll(/todo\('(.*)'\)/g)].map(([, title]) => title)).toEqual([
      'door calls pages',
      'shop calls tax',
      'shop calls stock',
      'shop calls pay',
      'shop exchanges events through bus',
      'mailer exchanges events through bus',
      'shop copes without db',
    ]);
    expect(made.text).toContain('# Uses stock, by STOCK_URL.');
  });

  test('offers the command that runs a service from source', () => {
    expect(made.text).toContain('    # command: node shop.js\n    # cwd: shop\n');
  });

  test.each([
    'No port was found',
    'before it has subscribed',
    'in SMTP_HOST',
    '(tools): viewer',
    'It seems to run once',
  ])('says what it could not know: %s', (doubt) => {
    expect(
      made.text
        .split('\n')
        .filter((line) => line.includes('# CHECK:'))
        .join(),
    ).toContain(doubt);
    expect(made.stdout).toContain(doubt);
  });
});

test('no secret is copied, wherever it stands', async () => {
  const app = (command: string, more = ''): string =>
    `{ build: ., expose: [80], command: '${command}', ${more} }`;
  const check = (test: string): string => `{ image: a, healthcheck: { test: '${test}' } }`;
  const { text, test, stdout } = await draft(
    write({
      Dockerfile: 'FROM node\nENV API_TOKEN=sesame-docker',
      'a.js': '',
      '.env': 'HOOK=sesame-filled\nTENANT_KEY=sesame-tenant',
      'app.env': 'PASSWORD=sesame-file',
      'compose.yaml': `services:
  user:
    image: user
    env_file: app.env
    environment:
      DB: postgres://db:4711/x#sesame@db/shop?password=sesame-query
      SLACK_WEBHOOK_URL: https://hooks.chat.test/services/sesame-path
      SENTRY_DSN: https://sesame-login@errors.test/1
      TENANT: https://\${TENANT_KEY}.cloud.test
      INBOX: https://x9k2m4q7w1z8.inbox.test
  login: { image: a, environment: { BASIC_AUTH: 'user:4712' }, command: 'call -u user:4713' }
  flag: ${app('node a.js --password sesame')}
  short: ${app('node a.js -p sesame')}
  joined: ${app('node a.js --pin=4714')}
  bare: ${app('node a.js sesame')}
  filled: ${app('npm run $HOOK')}
  plain: ${app('node a.js --port 80')}
  query: ${check('curl -f localhost/up?key=sesame')}
  header: ${check('curl -f -H "X-Key: sesame" localhost/up')}
  path: ${check('curl -f localhost/up/$HOOK')}
  drawn: ${check('curl -f localhost/up/x9k2m4q7w1z8')}
  db: { image: redis, command: redis-server --requirepass sesame, healthcheck: { test: redis-cli -a sesame ping } }`,
    }),
  );

  expect(text + test + stdout).not.toMatch(/sesame|471\d|x9k2/);
  expect(text).toContain('# command: node a.js --port 80\n');
  expect(text).toContain('https://hooks.chat.test');
});

test('names that a descriptor cannot have, cycles and shared aliases still load', async () => {
  const { descriptor } = await draft(
    write({
      'compose.yaml': `services:
  laravel.test: { image: a, expose: [80], depends_on: [env] }
  laravel-test: { image: a, expose: [80], networks: { default: { aliases: [web] } } }
  env: { image: a, expose: [80], depends_on: [test], networks: { default: { aliases: [web] } } }
  test: { image: a, depends_on: [laravel.test] }
  intercepted: { image: redis }
  'null': { image: a, expose: [80] }
  '1': { image: redis }
  constructor: { image: a }`,
    }),
  );

  expect(each(descriptor.services, 'container')).toEqual({
    'laravel-test': 'laravel.test',
    'laravel-test-2': 'laravel-test',
    'env-service': 'env',
    'test-service': 'test',
    null: 'null',
    constructor: 'constructor',
  });
  expect(each(descriptor.dependencies, 'container')).toEqual({
    'intercepted-service': 'intercepted',
    1: '1',
  });
  expect(descriptor.roles['laravel-test']).toEqual({ address: 'laravel.test:80' });
});

test('with only infrastructure, a role stands for the service to come', async () => {
  const { descriptor, stdout } = await draft(
    write({ 'compose.yaml': 'services: { app: { image: mysql } }' }),
  );

  expect(descriptor.roles).toEqual({ 'app-2': null });
  expect(stdout).toContain('only infrastructure');
});

test('several files, profiles and an env file are named, and what is missing is listed', async () => {
  const folder = write({
    'deploy/base.yml': 'services: { a: { image: a, env_file: absent.env, expose: ["${PORT_OF_A:?}"] } }',
    'deploy/more.yml':
      'services: { b: { image: "${IMAGE_OF_B:?}b", profiles: [x] }, c: { image: c, profiles: [y] } }',
    'test.env': 'PORT_OF_A=81',
  });

  const { descriptor, stdout } = await draft(
    folder,
    'deploy/base.yml',
    'deploy/more.yml',
    '--profile',
    'x',
    '--env-file',
    'test.env',
  );

  expect(descriptor.compose).toEqual({
    files: ['deploy/base.yml', 'deploy/more.yml'],
    profiles: ['x'],
    envFile: 'test.env',
  });
  expect(each(descriptor.services, 'port')).toEqual({ a: 81, b: null });
  expect(stdout).toMatch(/Needed before a run:\n.*more\.yml:1: .*IMAGE_OF_B.*\n.*base\.yml:1: .*absent\.env/);
});

test('a contract goes to the service or the partner of its name, and is otherwise mocked', async () => {
  const folder = write({
    'compose.yaml':
      'services: { orders: { image: a, expose: [80], environment: [BANK_URL=https://pay.test] } }',
    'orders.openapi.yaml': sample('orders.openapi.yaml'),
    'shop.asyncapi.yaml': sample('shop.asyncapi.yaml'),
  });

  const { descriptor, test } = await draft(
    folder,
    'orders.openapi.yaml',
    'compose.yaml',
    'bank=orders.openapi.yaml',
    'shop.asyncapi.yaml',
  );

  expect(descriptor.roles).toMatchObject({
    orders: { address: 'orders:80', contract: 'orders.openapi.yaml' },
    bank: { address: 'https://pay.test', contract: 'orders.openapi.yaml' },
    shop: { contract: 'shop.asyncapi.yaml' },
  });
  expect(test).toContain("run.mock('bank').returnFor(");
  expect(test).not.toContain("run.mock('orders')");
});

test.each([
  [{ 'compose.yaml': 'services: { a: { image: a } }', 'choreography.yaml': 'mine' }, [], /there already/],
  [{ 'compose.yaml': 'services:\n  a: [' }, ['compose.yaml'], /compose\.yaml:2: this is not valid YAML/],
  [
    { 'compose.yaml': 'services: { a: { image: a, profiles: [x] } }' },
    [],
    /no service to run.*--profile \(x\)/,
  ],
  [{ 'compose.yml': '' }, ['compose.yaml'], /no such file.*Did you mean "compose\.yml"/],
  [{ 'notes.txt': '' }, ['--profile', 'x'], /--profile is for a Compose file/],
])('bad input writes nothing: %j %j', async (files, words, message) => {
  const folder = write(files);

  const { code, stderr } = await init(folder, ...words);

  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(readdirSync(folder).sort()).toEqual(Object.keys(files).sort());
});

test("the manual's Compose file gives the manual's draft", async () => {
  const manual = readFileSync(path.join(ROOT, 'docs/guides/first-project.md'), 'utf8').replace(
    /[^]*## From a Compose file/,
    '',
  );
  const [compose = '', shown = ''] = [...manual.matchAll(/```yaml\r?\n([^`]*)/g)].map(([, text]) => text);
  const folder = write({
    'compose.yaml': compose,
    'shop/Dockerfile': 'FROM node\nEXPOSE 3000\nCMD ["node", "shop.js"]',
    'shop/shop.js': '',
  });

  expect((await draft(folder, 'compose.yaml')).descriptor).toEqual({
    version: 1,
    name: 'choreography',
    ...(parse(shown) as object),
  });
});

test("nginx's blocks on one line are read, and a second port is told of", async () => {
  const folder = write({
    'compose.yaml': `services:
  door: { image: nginx, volumes: ['./nginx.conf:/etc/nginx/nginx.conf:z'] }
  api: { image: api, ports: [8080, 9090] }`,
    'nginx.conf': `upstream main { server api:8080; } # old; server api:7070;
server { listen 80; location /admin { proxy_pass http://api:9090; } }`,
  });

  const { descriptor, stdout } = await draft(folder);

  expect(descriptor.roles.api).toEqual({ address: 'api:8080' });
  expect(stdout).toMatch(/also dialled at 9090, but[^]*list api:9090 under network\.allow/);
});
