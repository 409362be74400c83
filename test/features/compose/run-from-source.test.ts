import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Choreography, Role, Service, type ServiceOptions } from 'choreo-rehearsal';

type Environment = Readonly<Record<string, string | undefined>>;

const folder = mkdtempSync(path.join(tmpdir(), 'compose-'));
const compose = path.join(folder, 'compose.yaml');
writeFileSync(path.join(folder, '.env'), 'COLOUR=green\n');
writeFileSync(path.join(folder, 'compose.override.yaml'), 'services: { shop: { environment: [SIZE=2] } }');
writeFileSync(
  compose,
  `services:
  shop:
    image: shop.invalid/shop
    environment:
      COLOUR: \${COLOUR}
      MOOD: \${SHOP_MOOD:-calm}
      SIZE: 1
      PRICE: $$5
      PORT: 80
      PATH: /opt/shop/bin
      HOME: /home/shop
      DB_PASSWORD: open-sesame-42
      http_proxy: http://proxy.invalid:3128
      no_proxy: inside.test
  debugger: { image: shop.invalid/debugger, profiles: [debug] }
`,
);
afterAll(() => rmSync(folder, { recursive: true }));

function shop(options: ServiceOptions): Choreography {
  const services = [new Service({ name: 'shop', container: 'shop', ...options })];
  return new Choreography({ compose, roles: [new Role('shop')], services });
}

async function environmentOf(options: ServiceOptions = {}): Promise<Environment> {
  const command = [
    process.execPath,
    '-e',
    'console.log(JSON.stringify(process.env).match(/"(COLOUR|MOOD|SIZE|PRICE|PORT|PATH|HOME|no_proxy)":"[^"]*"/g).join()); setInterval(() => {}, 1000)',
  ];
  await using run = await shop({ command, ready: { output: 'COLOUR' }, ...options }).enact();
  return JSON.parse(`{${run.service('shop').output[0]}}`) as Environment;
}

test("a command has its container's environment, as Compose would fill it in now", async () => {
  process.env.SHOP_MOOD = 'merry';
  const env = await environmentOf().finally(() => delete process.env.SHOP_MOOD);

  expect(env).toMatchObject({ COLOUR: 'green', MOOD: 'merry', SIZE: '2', PRICE: '$5' });
});

test("its own env wins, and this machine's PATH, HOME and free port stay", async () => {
  const env = await environmentOf({ env: { COLOUR: 'red' } });

  expect(env).toMatchObject({ COLOUR: 'red', PATH: process.env.PATH, HOME: process.env.HOME });
  expect(Number(env.PORT)).toBeGreaterThan(1024);
});

test("the container's proxy does not come before the run's own hosts", async () => {
  expect((await environmentOf()).no_proxy).toBe('inside.test,127.0.0.1,localhost');
});

test('a function has it too', async () => {
  let given: Environment = {};
  const start = (env: Environment): (() => void) => ((given = env), () => undefined);

  await (await shop({ start }).enact()).stop();

  expect(given).toMatchObject({ COLOUR: 'green', DB_PASSWORD: 'open-sesame-42' });
});

test("the container's secrets are hidden in errors", async () => {
  const command = [process.execPath, '-e', 'console.log("tried", process.env.DB_PASSWORD); process.exit(3)'];

  const error = await shop({ command, ready: 'port' }).enact().catch(String);

  expect(error).toContain('tried');
  expect(error).not.toContain('open-sesame');
});

test.each([
  ['shopp', /container: the Compose file has no service "shopp"\. Did you mean "shop"/],
  ['debugger', /"debugger" runs only with the profile debug\. List that under compose\.profiles/],
])('the container %s is refused by name', async (container, message) => {
  await expect(environmentOf({ container })).rejects.toThrow(message);
});
