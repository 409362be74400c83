import {
  Broker,
  Choreography,
  EventMock,
  GrpcMock,
  Interceptor,
  MockResponse,
  never,
  Role,
  RSClient,
  RSMock,
  RuleMonitor,
  SpanReceiver,
  Trace,
  VerificationError,
  WSMock,
} from 'choreo-rehearsal';

interface Actor {
  verify(): Promise<void>;
  reset(): Promise<void>;
}

const SHELTER = 'docs/samples/shelter.yaml';
const unused = new MockResponse().neverReply();
const running: AsyncDisposable[] = [];
afterEach(async () => {
  for (const one of running.splice(0).reverse()) await one[Symbol.asyncDispose]();
});

async function kept<One extends AsyncDisposable>(starting: Promise<One>): Promise<One> {
  const one = await starting;
  running.push(one);
  return one;
}

/** Each gives an actor that has a problem. */
const TROUBLED: Record<string, () => Promise<Actor>> = {
  WSMock: async () =>
    (await kept(new WSMock('store', 'docs/samples/store.wsdl').start())).returnFor('getPrice', unused),
  RSMock: async () => (await kept(new RSMock('shelter', SHELTER).start())).returnFor('getPet', unused),
  GrpcMock: async () =>
    (await kept(new GrpcMock('catalogue', 'docs/samples/catalogue.proto').start())).returnFor(
      'Health/Check',
      unused,
    ),
  async EventMock() {
    const mock = await kept(new EventMock('stock', await kept(new Broker().start())).start());
    return mock.returnFor('ordered', new MockResponse());
  },
  async Broker() {
    const broker = await kept(new Broker().start());
    broker.on({ operation: 'ordered' }).drop();
    return broker;
  },
  async Interceptor() {
    const interceptor = await kept(
      new Interceptor().intercept().to(await kept(new RSMock('shelter', SHELTER).start())),
    );
    interceptor.on({ operation: 'getPet' }).drop();
    return interceptor;
  },
  async Run() {
    const run = await kept(new Choreography({ roles: [new Role('shelter', SHELTER)] }).enact());
    run.mock<RSMock>('shelter').returnFor('getPet', unused);
    return run;
  },
  async Client() {
    const shelter = await kept(new RSMock('shelter', SHELTER).start());
    shelter.returnFor('getPet', new MockResponse().replyWith({ id: 'one' }).with({ validate: false }));
    const client = new RSClient(shelter.contractUrl, { auth: { bearer: 'token' } });
    await client.request('getPet', { path: { id: 1 } });
    return client;
  },
};

describe.each(Object.entries(TROUBLED))('%s', (_name, troubled) => {
  test('fails verify() whether or not that is awaited, and passes it after reset()', async () => {
    const actor = await troubled();

    expect(() => actor.verify()).toThrow(VerificationError);
    await expect(async () => await actor.verify()).rejects.toThrow(VerificationError);
    await expect(actor.reset()).resolves.toBeUndefined();
    await expect(actor.verify()).resolves.toBeUndefined();
  });
});

test.each(['RSMock', 'Interceptor', 'Client'])(
  'the reset() of a %s is done when it returns',
  async (name) => {
    const actor = await TROUBLED[name]!();

    actor.reset();

    expect(() => actor.verify()).not.toThrow();
  },
);

test("a trace's reset() and a monitor's verify() are awaited in the same way", async () => {
  const trace = Trace.from([{ operation: 'order' }]);
  using monitor = new RuleMonitor(trace, never({ operation: 'order' }));

  await expect(async () => await monitor.verify()).rejects.toThrow(VerificationError);
  await expect(trace.reset()).resolves.toBeUndefined();
  expect(trace.length).toBe(0);
});

test('a span receiver fails verify() while a span is missing, and passes it after reset()', async () => {
  const receiver = await kept(new SpanReceiver({ exportDelay: 1 }).start());
  const start = BigInt(Date.now()) * 1_000_000n;
  const orphan = {
    ...{
      traceId: 'a'.repeat(32),
      spanId: 'b'.repeat(16),
      parentSpanId: 'c'.repeat(16),
      name: 'work',
      kind: 1,
    },
    ...{ startTimeUnixNano: String(start), endTimeUnixNano: String(start + 1000n) },
  };
  const resource = { attributes: [{ key: 'service.name', value: { stringValue: 'shop' } }] };
  const body = JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ spans: [orphan] }] }] });
  await fetch(`${receiver.url}/v1/traces`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });

  await expect(async () => await receiver.verify()).rejects.toThrow(
    /The span receiver has 1 problem[^]*span/,
  );
  await expect(receiver.reset()).resolves.toBeUndefined();
  await expect(receiver.verify()).resolves.toBeUndefined();
});
