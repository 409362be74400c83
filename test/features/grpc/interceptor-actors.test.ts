import { GrpcClient, GrpcMock, Interceptor, MockResponse, Service, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { before, CATALOGUE, clientOf, GOT, METHODS, run, SENT, start, until } from './interceptor-peers';

const stops: (() => Promise<void>)[] = [];

afterEach(async () => {
  for (const stop of stops.splice(0).reverse()) await stop();
});

async function mockIn(trace?: Trace): Promise<GrpcMock> {
  const mock = await new GrpcMock('catalogue', CATALOGUE, { trace }).start();
  stops.push(() => mock.stop());
  mock.returnFor('GetProduct', new MockResponse().replyWith(GOT.GetProduct[0]));
  mock.returnFor('Watch', new MockResponse().replyWithStream(...GOT.Watch));
  mock.returnFor('Restock', new MockResponse().replyWith(GOT.Restock[0]));
  mock.returnFor(
    'Haggle',
    new MockResponse().replyWithStream<unknown>(async function* (_request, _message, offers) {
      for await (const { value } of offers) yield { cents: (value as { cents: number }).cents + 100 };
    }),
  );
  return mock;
}

function clientIn(trace: Trace | undefined, endpoint: string | undefined, contract = CATALOGUE): GrpcClient {
  const client = new GrpcClient(contract, { endpoint, trace, from: 'shop' });
  stops.push(() => client.close());
  return client;
}

async function ask(client: GrpcClient, method: string): Promise<unknown[]> {
  const input = SENT[method].length > 1 ? SENT[method] : SENT[method][0];
  if (GOT[method].length === 1) return [(await client.request(method, input)).value];
  const got: unknown[] = [];
  for await (const { value } of client.stream(method, input)) got.push(value);
  return got;
}

async function expectOnce(trace: Trace, method: string): Promise<void> {
  await trace.settled({ quietFor: 1 });
  const bodiesOf = (from: string) =>
    trace.messages.filter((one) => one.from === from && one.body).map(({ body }) => body!.value);
  const frames = [SENT, GOT]
    .map((side) => side[method])
    .filter(({ length }) => length > 1)
    .flat();
  expect(trace.messages.map(({ kind }) => kind)).toEqual([
    'request',
    ...frames.map(() => 'event'),
    'response',
  ]);
  expect([bodiesOf('shop'), bodiesOf('catalogue')]).toMatchObject([SENT[method], GOT[method]]);
  expect(trace.messages.filter(({ outcome }) => outcome !== 'delivered')).toEqual([]);
}

describe.each(METHODS)('%s is recorded once', (method) => {
  test.each([true, false])(
    'by a client, an interceptor and a mock of one trace (with a contract: %s)',
    async (contract) => {
      const trace = new Trace();
      const mock = await mockIn(trace);
      const interceptor = await before(contract ? mock : mock.url, { trace, contract });

      expect(await ask(clientIn(trace, interceptor.url), method)).toMatchObject(GOT[method]);

      await expectOnce(trace, method);
    },
  );

  test('in the trace of each, and also if it goes straight to the mock', async () => {
    const mock = await mockIn();
    const interceptor = await before(mock);

    for (const { url } of [interceptor, mock]) {
      interceptor.reset();
      expect((await run(clientOf(url), method)).got).toEqual(GOT[method]);
      await expectOnce(interceptor.trace, method);
    }
    expect(mock.trace).toHaveMessage({ kind: 'response' }, 2);
  });
});

test('a stream of one message is a frame where only the mock has the contract', async () => {
  const trace = new Trace();
  const interceptor = await before((await mockIn(trace)).url, { trace, contract: false });

  await run(clientOf(interceptor.url), 'Restock', [{ id: 1 }]);

  expect(trace).toHaveMessage({ kind: 'request' }, 1);
  expect(trace).toHaveMessage({ stream: {}, body: { id: 1 } }, 1);
});

test('what stands for a lost connection is no reply in a shared trace', async () => {
  const trace = new Trace();
  const interceptor = await before(await mockIn(trace), { trace });
  const client = clientIn(trace, interceptor.url);
  interceptor.on({ operation: 'GetProduct' }).drop();
  interceptor.on({ stream: {} }, { nth: 2 }).cut();

  for (const method of ['GetProduct', 'Watch'])
    await expect(ask(client, method)).rejects.toMatchObject({ code: 'UNAVAILABLE' });

  await trace.settled();
  expect(trace.messages.map(({ kind, outcome }) => `${kind} ${outcome}`)).toEqual([
    'request dropped',
    'request failed',
    'event delivered',
    'event dropped',
  ]);
});

test('a failure at a frame is the one reply in a shared trace', async () => {
  const trace = new Trace();
  const interceptor = await before(await mockIn(trace), { trace });
  interceptor.on({ stream: {}, from: 'shop' }, { nth: 2 }).fail('ABORTED');

  await expect(ask(clientIn(trace, interceptor.url), 'Restock')).rejects.toMatchObject({ code: 'ABORTED' });

  await trace.settled();
  expect(trace.messages).toMatchObject([
    { kind: 'request' },
    { outcome: 'delivered' },
    { outcome: 'dropped', injected: ['fail'] },
    { failed: true, injected: ['fail'], outcome: 'delivered' },
  ]);
});

test('a contract comes by reflection, which passes like health and breaks no contract', async () => {
  const mock = await mockIn();
  await using interceptor: Interceptor = await new Interceptor().intercept().to(new Service(mock.url));
  const client = clientIn(undefined, undefined, interceptor.contractUrl);

  expect(await ask(client, 'Watch')).toEqual(GOT.Watch);
  expect((await client.request('Health/Check')).value).toEqual({ status: 'SERVING' });

  expect(interceptor.trace).toHaveMessage({ stream: { operation: 'Watch' }, body: { cents: 2 } });
  expect(interceptor.trace.messages.some(({ operation }) => /Reflection/.test(operation ?? ''))).toBe(true);
  expect(interceptor.trace.messages.flatMap(({ violations }) => violations)).toEqual([]);
});

test('stop() ends an open stream on both sides', async () => {
  const mock = await mockIn();
  const interceptor = await before(mock);
  const { call, next, ended } = start(clientOf(interceptor.url), 'Haggle');
  await (call.write({ cents: 1 }), next());

  await interceptor.stop();

  expect((await ended).code).toBe('UNAVAILABLE');
  await until(() => mock.trace.messages[0]?.outcome === 'aborted');
});
