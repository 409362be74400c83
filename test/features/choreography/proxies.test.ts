import path from 'node:path';
import { Service, type ServiceOptions } from 'choreo-rehearsal';
import { useStandInProxy } from './behind-proxy';
import { callAll } from './fixtures/obey-proxy';
import { ask, choreographyOf, relay } from './relays';

const proxy = useStandInProxy();

function shop(env = {}, bank = '${bank.url}'): ServiceOptions {
  const program = path.join(__dirname, 'fixtures/obey-proxy.js');
  const others = [proxy.urlOf('elsewhere.test'), proxy.urlOf('intranet.test')];
  return { command: [process.execPath, program, bank, ...others], env, ready: { output: 'called' } };
}

async function environmentWith(env: Record<string, string>): Promise<Record<string, string>> {
  await using run = await choreographyOf(['shop'], [relay('shop', { env })]).enact();
  return (await ask(run, 'shop', '/env')).env;
}

const BOTH = ['elsewhere.test', 'intranet.test'];

test.each(['http_proxy', 'HTTP_PROXY'])(
  'with %s, only the calls that leave the run go to the proxy',
  async (name) => {
    expect(await proxy.outcomeOf(shop({ [name]: proxy.url }))).toEqual({ seen: 1, proxied: BOTH });

    process.env[name] = proxy.url;
    expect(await proxy.outcomeOf(shop())).toEqual({ seen: 1, proxied: BOTH });
  },
);

test.each(['no_proxy', 'NO_PROXY'])(
  "the exceptions in %s stay, the test's or the service's",
  async (name) => {
    const outcome = { seen: 1, proxied: ['elsewhere.test'] };
    process.env.http_proxy = proxy.url;
    expect(await proxy.outcomeOf(shop({ [name]: 'intranet.test' }))).toEqual(outcome);

    process.env[name] = 'intranet.test';
    expect(await proxy.outcomeOf(shop())).toEqual(outcome);
  },
);

test('an advertised host, and localhost, are reached directly', async () => {
  process.env.http_proxy = proxy.url;

  expect(await proxy.outcomeOf(shop(), 'rig.test')).toEqual({ seen: 1, proxied: BOTH });
  expect(await proxy.outcomeOf(shop({}, 'http://localhost:${bank.port}'))).toEqual({
    seen: 1,
    proxied: BOTH,
  });
});

test("a service in this process is not led around us, and the test's environment is put back", async () => {
  Object.assign(process.env, { HTTP_PROXY: proxy.url, NO_PROXY: 'intranet.test' });
  const before = { ...process.env };
  const start = async ({ BANK }): Promise<() => void> => {
    await callAll([BANK, ...BOTH.map((name) => proxy.urlOf(name))]);
    return () => undefined;
  };

  const outcome = await proxy.outcomeOf({ start, env: { BANK: '${bank.url}' } });

  expect(outcome).toEqual({ seen: 1, proxied: ['elsewhere.test'] });
  expect({ ...process.env }).toEqual(before);
});

test('the exception lasts until the last of two runs has stopped', async () => {
  process.env.HTTP_PROXY = proxy.url;
  const idle = choreographyOf(['shop'], [new Service({ name: 'shop', start: () => () => undefined })]);
  await using first = await idle.enact();
  await using second = await idle.enact();

  await first.stop();
  expect(process.env.NO_PROXY).toBe('127.0.0.1,localhost');
  await second.stop();
  expect(process.env.NO_PROXY).toBeUndefined();
});

test.each([
  ['HTTPS_PROXY', 'NO_PROXY'],
  ['all_proxy', 'no_proxy'],
  ['grpc_proxy', 'no_proxy'],
  ['npm_config_proxy', 'no_proxy'],
  ['GLOBAL_AGENT_HTTP_PROXY', 'GLOBAL_AGENT_NO_PROXY'],
])('%s gets its exceptions in %s', async (name, list) => {
  expect((await environmentWith({ [name]: proxy.url }))[list]).toBe('127.0.0.1,localhost');
});

test('each list keeps its own entries, and a star stays alone', async () => {
  const lists = { no_proxy: 'a.test, localhost', NO_PROXY: '*', no_grpc_proxy: 'b.test' };

  expect(await environmentWith({ http_proxy: proxy.url, ...lists })).toMatchObject({
    no_proxy: 'a.test, localhost,127.0.0.1',
    NO_PROXY: '*',
    no_grpc_proxy: 'b.test,127.0.0.1,localhost',
  });
});

test('with no proxy, nothing is added', async () => {
  const names = Object.keys(await environmentWith({ TRUST_PROXY: 'true' }));

  expect(names.filter((name) => /proxy$|JAVA_OPTIONS/i.test(name))).toEqual(['TRUST_PROXY']);
});
