import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { MockResponse, Service, type RSClient, type StartedService } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { ask, choreographyOf, RELAY, relay } from './relays';

async function counter(
  env: Readonly<Record<string, string>>,
  port = Number(env.PORT),
): Promise<StartedService> {
  let count = 0;
  const server = createServer((request, response) => {
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ count: ++count, env, url: request.url }));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    reset: () => (count = 0),
    stop: () => server.close().closeAllConnections(),
  };
}

describe('an enacted choreography', () => {
  const run = useChoreography(
    choreographyOf(
      ['shop', 'bank', 'buyer', 'seller', 'depot'],
      [
        relay('shop', {
          command: `"${process.execPath}" "${RELAY}" --bank=\${bank.url} 'two words' $\${kept}`,
          env: {
            ...{
              BANK: '${bank.url}',
              DEPOT: '${depot.origin}',
              CACHE: '${cache.url}',
              ME: '${intercepted.url}',
            },
            ...{
              PARTS: '${bank.host}:${bank.port}',
              SEARCH: '${env.PATH}',
              LEVEL: '${env.NOT_SET_ANYWHERE:-low}',
            },
          },
        }),
        new Service({ name: 'bank', start: counter }),
        relay('cache', { helps: 'shop', env: { BANK: '${bank.url}' } }),
        relay('trader', {
          plays: ['buyer', 'seller'],
          env: { BANK: '${bank.url}', AS_SELLER: '${bank.url as seller}' },
        }),
      ],
    ),
  );

  test('fills in the templates, in the environment and in the command', async () => {
    const { env, argv } = await ask(run, 'shop', '/env');

    expect(argv).toEqual([`--bank=${env.BANK}`, 'two words', '${kept}']);
    expect(env).toMatchObject({
      PARTS: new URL(env.BANK!).host,
      SEARCH: process.env.PATH,
      LEVEL: 'low',
      ME: run.url('shop'),
    });
    expect(`http://127.0.0.1:${env.PORT}`).toBe(run.service('shop').origin);
  });

  test('records each message once, with its sender', async () => {
    await ask(run, 'shop', '/call/BANK/pay');

    expect(run.trace.messages.map(({ from, to, kind }) => `${from} ${to} ${kind}`)).toEqual([
      'test shop request',
      'shop bank request',
      'bank shop response',
      'shop test response',
    ]);
    expect(run.edge('shop', 'bank').trace.messages.map(({ id }) => id)).toEqual([2, 3]);
  });

  test('names the sender at an address that anybody may be told', async () => {
    await ask(run, 'shop', '/call/ME/count');

    expect(String(run.trace.messages[1])).toMatch('shop -> shop GET /count');
  });

  test('a service with two roles sends as the one that its template names, or as an unknown one', async () => {
    await ask(run, 'buyer', '/call/BANK/a');
    await ask(run, 'trader.seller', '/call/AS_SELLER/b');

    const sent = run.trace.filter({ to: 'bank' }).messages;
    expect(sent.map(({ from, fromService }) => [from, fromService])).toEqual([
      [undefined, 'trader'],
      ['seller', 'trader'],
    ]);
  });

  test("a helper is no role, and calls outside in its role's name", async () => {
    await ask(run, 'shop', '/call/CACHE/call/BANK/pay');

    expect(run).toHaveMessagesInOrder(
      { from: 'shop', to: 'cache' },
      { from: 'shop', fromService: 'cache', to: 'bank' },
    );
  });

  test('a role that nobody plays is mocked', async () => {
    run.mock('depot').returnFor('GET /stock', new MockResponse().replyWith({ count: 7 }));

    expect(await ask(run, 'shop', '/call/DEPOT/stock')).toEqual({ count: 7 });
    expect(run).toHaveMessage({ from: 'shop', to: 'depot', mocked: true }, 1);
  });

  test('a fault on an edge leaves the other edges alone', async () => {
    run.edge('trader', 'bank').on().drop();

    expect(await ask(run, 'shop', '/call/BANK/pay')).toMatchObject({ count: 1 });
    expect((await run.client<RSClient>('buyer').get('/call/BANK/pay')).status).toBe(502);
  });

  test("faults reach replies, and the test's own calls", async () => {
    run.edge('shop', 'bank').on({ kind: 'response' }).alter('count', 40);
    run
      .edge('test', 'shop')
      .on({ kind: 'response' })
      .alter('count', (count: number) => count + 2);

    expect(await ask(run, 'shop', '/call/BANK/pay')).toMatchObject({ count: 42 });
  });

  test('verify names a fault that never fired and an unused stub, and reset clears them', async () => {
    run.edge('shop', 'bank').on().delay(1);
    run.mock('depot').returnFor('GET /stock', new MockResponse().replyWith({}));
    await ask(run, 'shop', '/count');
    expect(() => run.verify()).toThrow(/2 problems[^]*never used the stub[^]*never fired/);

    await run.reset();

    expect(run.trace.length).toBe(0);
    run.verify();
  });

  test('what could have been sent may be said to be absent', async () => {
    await run.client<RSClient>('bank').with({ from: 'stranger' }).get('/pay');

    expect(run).not.toHaveMessage({ from: 'test', to: 'cache', operation: 'GET /count' });
    expect(run).not.toHaveMessage({ from: 'stranger', toService: 'trader' });
  });

  test.each([
    [() => run.client('shp'), 'there is no role or service "shp". Did you mean "shop"?'],
    [
      () => run.mock('bank'),
      `a service plays it. To mock it, give useChoreography or enact the option { mock: ['bank'] }.`,
    ],
    [() => run.service('depot'), '"depot" is mocked in this run'],
    [() => run.edge('bank', 'shop'), "use edge('*', 'shop')"],
    [() => run.edge('shop', 'bnk'), 'Did you mean "bank"?'],
    [() => run.broker(), 'has no broker'],
    [() => run.model, 'names no model'],
    [() => expect(run).not.toHaveMessage({ operation: 'pya' }), 'no contract has an operation "pya"'],
    [() => expect(run).toHaveMessage({ answers: { to: 'bnk' } }, 0), 'Did you mean "bank"?'],
    [() => expect(run).not.toHaveMessagesInOrder({}, { fromService: 'tradr' }), 'Did you mean "trader"?'],
    [
      () => expect(run).not.toHaveMessage({ from: 'trader' }),
      '"trader" is a service, not a role. Use fromService.',
    ],
  ])('refuses a wrong name: %s', (action, message) => {
    expect(action).toThrow(message);
  });
});

test('a function may listen where it likes, as a container does, and is given the advertised host', async () => {
  const box = new Service({
    name: 'box',
    start: (env) => counter(env, 0),
    path: '/api',
    env: { DEPOT: '${depot.host}' },
  });
  await using run = await choreographyOf(['box', 'depot'], [box], {
    network: { advertisedHost: 'host.invalid' },
  }).enact();

  expect(await ask(run, 'box', '/x')).toMatchObject({ url: '/api/x', env: { DEPOT: 'host.invalid' } });
});

test('a service may be an address, which the test cannot stop', async () => {
  const running = await counter({}, 0);
  try {
    await using run = await choreographyOf(
      ['bank'],
      [new Service({ name: 'bank', endpoint: `${running.url}/v1` })],
    ).enact();

    expect(await ask(run, 'bank', '/pay')).toMatchObject({ url: '/v1/pay' });
    await expect(run.service('bank').kill()).rejects.toThrow('is only an address');
  } finally {
    running.stop();
  }
});

test("the credentials in an endpoint serve for the readiness probe and the test's calls", async () => {
  const server = createServer(({ headers }, response) =>
    response.writeHead(headers.authorization === `Basic ${btoa('me:p@ss')}` ? 200 : 401).end(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const endpoint = `http://me:p%40ss@127.0.0.1:${(server.address() as AddressInfo).port}`;
  try {
    const bank = new Service({ name: 'bank', endpoint, ready: { path: '/health' }, readyTimeout: 10_000 });
    await using run = await choreographyOf(['bank'], [bank]).enact();

    expect((await run.client<RSClient>('bank').get('/pay')).status).toBe(200);
    expect((await fetch(run.url('bank'))).status).toBe(401);
  } finally {
    server.close().closeAllConnections();
  }
});

test('a mocked role starts neither its services nor their helpers', async () => {
  const broken = { command: ['no-such-program'] };
  const services = [relay('shop', broken), relay('cache', { ...broken, helps: 'shop' })];
  await using run = await choreographyOf(['shop'], services).enact({ mock: ['shop'] });
  run.mock('shop').returnFor('GET /count', new MockResponse().replyWith({ count: 1 }));

  expect(await ask(run, 'shop', '/count')).toEqual({ count: 1 });
});

test('scale shares requests between more processes, and takes them away again', async () => {
  await using run = await choreographyOf(['shop'], [relay('shop')]).enact();
  const pids = async (): Promise<number> => {
    const answers = await Promise.all(Array.from({ length: 30 }, () => ask(run, 'shop', '/count')));
    return new Set(answers.map(({ pid }) => pid)).size;
  };

  await run.scale('shop', 3);
  expect(await pids()).toBe(3);
  await run.scale('shop', 1);
  expect(await pids()).toBe(1);
});

test('equal requests to several services at once are each recorded', async () => {
  const services = ['a', 'b', 'c'].map((name) => new Service({ name, plays: 'bank', start: counter }));
  await using run = await choreographyOf(['bank'], services).enact();
  const rounds = Array.from({ length: 10 }, () => ['a', 'b', 'c']).flat();

  await Promise.all(rounds.map(async (name) => (await fetch(`${run.url(name)}/same`)).text()));

  for (const toService of ['a', 'b', 'c']) expect(run).toHaveMessage({ toService }, 10);
  expect(String(run.trace.filter({ toService: 'b' }))).toMatch('(unknown) -> bank GET /same [to b]');
});
