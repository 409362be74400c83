import { RSMock, Service } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import {
  before,
  catalogue,
  clientOf,
  GOT,
  METHODS,
  outline,
  run,
  SENT,
  start,
  until,
} from './interceptor-peers';

async function setUp({ contract = true, overrides = {}, channel = {} } = {}) {
  const service = await catalogue(overrides);
  const interceptor = await before(service.url, { contract });
  return { ...service, interceptor, trace: interceptor.trace, client: clientOf(interceptor.url, channel) };
}

const cents = (...amounts: number[]) => amounts.map((one) => ({ cents: one }));

describe.each(METHODS)('a call of %s', (operation) => {
  const hasFrames = ['Watch', 'Haggle'].includes(operation);
  const whole = { code: 'OK', got: GOT[operation] };

  test.each(['request', 'response'] as const)('has its %s held, delayed and overtaken', async (kind) => {
    const { interceptor, client, trace, seen } = await setUp();
    const hold = interceptor.on({ operation, kind }).hold();
    let isOver = false;
    const held = run(client, operation).finally(() => (isOver = true));
    expect(await hold.fired()).toMatchObject({ outcome: 'pending' });
    await expect(trace.settled({ quietFor: 1, timeout: 30 })).rejects.toThrow();
    expect([isOver, seen.length > 0]).toEqual([false, kind === 'response']);
    hold.release();
    expect(await held).toMatchObject(whole);

    interceptor.on({ operation, kind }, { nth: 1 }).delay(5);
    expect(await run(client, operation)).toMatchObject(whole);

    interceptor.on({ operation, kind }, { nth: 1 }).reorder({ within: 4000 });
    const first = run(client, operation);
    await trace.waitFor({ kind, injected: ['reorder'] });
    const second = run(client, operation);
    expect(await Promise.all([first, second])).toMatchObject([whole, whole]);
    interceptor.verify();
  });

  test.each([
    ['request', 'drop'],
    ['request', 'dropReply'],
    ['response', 'drop'],
  ] as const)('is UNAVAILABLE when its %s gets %s, and the next call works', async (kind, fault) => {
    const { interceptor, client, trace, seen } = await setUp();
    const bystander = start(client, 'Haggle');
    await (bystander.call.write({ cents: 1 }), bystander.next());
    interceptor.on({ operation, kind }, { nth: 1 })[fault]();
    const arrives = kind === 'response' || fault === 'dropReply';

    const lost = await run(client, operation);

    expect(lost).toMatchObject({ code: 'UNAVAILABLE', got: arrives && hasFrames ? GOT[operation] : [] });
    expect(seen.slice(2)).toEqual(arrives ? [operation, ...SENT[operation]] : []);
    expect(trace).toHaveMessage({ kind: arrives ? 'response' : 'request', outcome: 'dropped' }, 1);
    expect(await run(client, operation)).toMatchObject(whole);
    bystander.call.end();
    expect((await bystander.ended).code).toBe('OK');
  });

  test.each([
    ['request', true],
    ['request', false],
    ['response', true],
    ['response', false],
  ] as const)('fails at its %s (with a contract: %s)', async (kind, contract) => {
    const { interceptor, client, trace, seen } = await setUp({ contract });
    const detail = { '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: 'BUSY' };
    interceptor.on({ operation, kind }).fail({ code: 'RESOURCE_EXHAUSTED', reason: 'später', detail });

    const failed = await run(client, operation);

    const got = kind === 'response' && hasFrames ? GOT[operation] : [];
    expect(failed).toEqual({ code: 'RESOURCE_EXHAUSTED', details: 'später', got });
    expect(seen.length > 0).toBe(kind === 'response');
    const body = { code: 'RESOURCE_EXHAUSTED', details: [detail] };
    expect(trace).toHaveMessage({ kind: 'fault', injected: ['fail'], outcome: 'delivered', body }, 1);
    interceptor.verify();
    await trace.settled({ quietFor: 5 });
  });

  test.each([true, false])('is duplicated (with a contract: %s)', async (contract) => {
    const { interceptor, client, trace, seen } = await setUp({ contract });
    interceptor.on({ operation, kind: 'request' }).duplicate();

    expect(await run(client, operation)).toMatchObject(whole);

    expect(seen).toEqual([operation, ...SENT[operation], operation, ...SENT[operation]]);
    const [first, copy] = trace.filter({ kind: 'request' }).messages;
    const partsOf = (request) =>
      trace.messages.filter(({ stream, answers }) => (stream ?? answers) === request);
    expect(partsOf(copy)).toHaveLength(partsOf(first).length);
    expect(partsOf(copy).at(-1)).toMatchObject({ kind: 'response', outcome: 'dropped' });
    interceptor.verify();
    await trace.settled({ quietFor: 5 });
  });
});

test.each([0, 2])('a request and a reply are altered (compression: %s)', async (algorithm) => {
  const { interceptor, client } = await setUp({
    channel: { 'grpc.default_compression_algorithm': algorithm },
  });
  interceptor.on({ operation: 'GetProduct' }).alter('id', 8);
  interceptor.on({ operation: 'GetProduct', kind: 'response' }).alter('name', 'tea');
  interceptor.on({ operation: 'Restock', kind: 'response' }).alter('count', 9);
  interceptor.on({ stream: { operation: 'Haggle' }, from: 'shop' }, { nth: 2 }).alter('cents', 50);

  expect((await run(client, 'GetProduct')).got).toEqual([{ id: 8, name: 'tea' }]);
  expect((await run(client, 'Restock')).got).toEqual([{ count: 9 }]);
  expect((await run(client, 'Haggle')).got).toEqual(cents(101, 150, 103));
  interceptor.verify();
});

test.each(['GetProduct', 'Watch'])('the code of a failed reply to %s is altered', async (method) => {
  const { interceptor, client, trace } = await setUp();
  interceptor.on({ kind: 'fault' }).alter('code', 'ABORTED');

  expect((await run(client, method, [{ id: 404 }])).code).toBe('ABORTED');
  expect(trace).toHaveMessage({ kind: 'fault', body: { code: 'ABORTED' } });
});

describe.each([true, false])('a frame (with a contract: %s)', (contract) => {
  describe.each(['shop', 'catalogue'])('from the %s', (from) => {
    const frames = { stream: {}, from };

    test.each([
      ['drop', [], cents(102, 103)],
      ['duplicate', [], cents(101, 101, 102, 103)],
      ['reorder', [], cents(102, 101, 103)],
      ['delay', [10], cents(101, 102, 103)],
    ] as const)('takes %s', async (fault, args, got) => {
      const { interceptor, client } = await setUp({ contract });
      interceptor.on(frames, { nth: 1 })[fault](...(args as unknown as [never]));

      expect(await run(client, 'Haggle')).toMatchObject({ code: 'OK', got });
      interceptor.verify();
    });

    test('is held, and the end of the call waits behind it', async () => {
      const { interceptor, client, trace } = await setUp({ contract });
      const hold = interceptor.on(frames, { nth: 3 }).hold();
      const ended = run(client, 'Haggle');
      await hold.fired();

      await expect(trace.settled({ quietFor: 1, timeout: 30 })).rejects.toThrow();
      expect(outline(trace)).not.toContain('response');
      hold.release();
      expect(await ended).toMatchObject({ code: 'OK', got: GOT.Haggle });
    });

    test.each([
      ['cut', 'UNAVAILABLE'],
      ['fail', 'DATA_LOSS'],
    ] as const)('ends the call with %s, and the service is cancelled', async (fault, code) => {
      let isCancelled = false;
      const Haggle = (call) =>
        call.on('data', (one) => call.write(one)).on('cancelled', () => (isCancelled = true));
      const { interceptor, client, trace } = await setUp({ contract, overrides: { Haggle } });
      interceptor.on(frames, { nth: 2 })[fault](code);
      const { call, next, ended } = start(client, 'Haggle');

      await (call.write({ cents: 1 }), next());
      call.write({ cents: 2 });

      expect(await ended).toMatchObject({ code, got: cents(1) });
      await until(() => isCancelled);
      expect(trace).toHaveMessage({ ...frames, outcome: 'dropped', injected: [fault] }, 1);
      expect(trace).toHaveMessage({ kind: 'response' }, fault === 'fail' ? 1 : 0);
      expect((await run(client, 'GetProduct')).code).toBe('OK');
      await trace.settled({ quietFor: 5 });
    });
  });
});

test('an operation alone chooses the request and its frames, but fail() counts calls', async () => {
  const { interceptor, client } = await setUp();
  const delay = interceptor.on({ operation: 'Watch' }).delay(1);
  interceptor.on({ operation: 'Watch' }, { nth: 2 }).fail('ABORTED');

  expect((await run(client, 'Watch')).code).toBe('OK');
  expect(delay.messages.map(({ kind }) => kind)).toEqual(['request', 'event', 'event', 'event']);
  expect((await run(client, 'Watch')).code).toBe('ABORTED');
});

test('a stream that never ends is duplicated too, until its caller leaves', async () => {
  const { interceptor, client, trace } = await setUp();
  interceptor.on({ kind: 'request' }).duplicate(2);
  const { call } = start(client, 'Watch', { id: 99 });
  await until(() => trace.length === 12);
  await trace.settled({ quietFor: 5 });

  call.cancel();

  await until(() => trace.filter({ kind: 'request', outcome: 'aborted' }).length === 3);
});

test('verify() tells of what could not be applied', async () => {
  const { interceptor, client } = await setUp({ overrides: { Haggle: (call) => call.end() } });
  interceptor.on({ operation: 'Restock', kind: 'request' }).alter((body) => body);
  interceptor.on({ operation: 'Watch', kind: 'response' }).alter((body) => body);
  interceptor.on({ operation: 'Haggle', kind: 'request' }).duplicate();

  for (const method of ['Restock', 'Watch']) expect((await run(client, method)).got).toEqual(GOT[method]);
  expect((await start(client, 'Haggle').ended).code).toBe('OK');

  expect(() => interceptor.verify()).toThrow(
    /Restock: .*Alter its frames.*Watch: .*Alter its frames.*Haggle: .*before its caller had sent all/s,
  );
});

test.each([true, false])(
  'a wrong status is refused where it is written (with a contract: %s)',
  async (contract) => {
    const { interceptor } = await setUp({ contract });

    for (const pattern of [{}, { operation: 'Watch' }, { operation: 'Catalogue/Watch' }, { stream: {} }])
      expect(() => interceptor.on(pattern).fail('UNAVALABLE')).toThrow('Did you mean "UNAVAILABLE"?');
    expect(() => interceptor.on({ operation: 'Catalogue/Watch' }).fail(503)).toThrow('"UNAVAILABLE"');
    expect(() => interceptor.on({}).fail('OK')).toThrow('No gRPC call fails with');
  },
);

test('a service with another contract may serve gRPC on its port, but its own frames cannot fail', async () => {
  const { url } = await catalogue();
  const interceptor = await before(new Service('docs/samples/store.wsdl', { endpoint: `${url}/store` }));
  interceptor.on({ operation: 'Catalogue/Watch' }).fail('ABORTED');
  const client = clientOf(interceptor.url);

  expect((await run(client, 'Watch')).code).toBe('ABORTED');
  expect((await run(client, 'GetProduct')).code).toBe('OK');

  expect(interceptor.trace).toHaveMessage({ operation: 'Catalogue/GetProduct', violations: [] });
  expect(() => interceptor.on({ stream: { operation: 'order' } }).fail('ABORTED')).toThrow(
    'not a fault for frames',
  );
});

test('the frames of a mock that serves no gRPC cannot fail', async () => {
  await using ticker = await new RSMock('ticker').start();
  const interceptor = await before(ticker);

  expect(() => interceptor.on({ stream: {} }).fail('UNAVAILABLE')).toThrow('not a fault for frames');
});

test.each(['request', 'response'] as const)(
  'a call that is cancelled while its %s is held is aborted at once',
  async (kind) => {
    const { interceptor, client, trace, seen } = await setUp();
    const hold = interceptor.on({ kind }).hold();
    const { call } = start(client, 'GetProduct', { id: 7 });
    await hold.fired();

    call.cancel();
    await until(() => trace.messages[0]?.outcome === 'aborted');
    hold.release();

    await trace.settled({ quietFor: 5 });
    expect(seen).toEqual(['GetProduct', { id: 7 }]);
    expect(trace.messages.map(({ outcome }) => outcome)).toEqual(['aborted', 'aborted']);
  },
);

test.each([
  ['request', 'fail'],
  ['request', 'dropReply'],
  ['response', 'fail'],
] as const)('a client with a retry policy calls again after its %s gets %s', async (kind, fault) => {
  const retryPolicy = {
    maxAttempts: 2,
    initialBackoff: '0.001s',
    maxBackoff: '0.001s',
    backoffMultiplier: 1,
    retryableStatusCodes: ['UNAVAILABLE'],
  };
  const config = { methodConfig: [{ name: [{ service: 'shop.Catalogue' }], retryPolicy }] };
  const { interceptor, client, trace } = await setUp({
    channel: { 'grpc.service_config': JSON.stringify(config) },
  });
  interceptor.on({ kind }, { nth: 1 })[fault]('UNAVAILABLE');

  expect((await run(client, 'GetProduct')).code).toBe('OK');
  expect(trace).toHaveMessage({ kind: 'request' }, 2);
});

describe('a sabotage', () => {
  test.each([
    [{ kind: 'drop' }, []],
    [{ kind: 'duplicate', copies: 1 }, cents(1, 1, 2, 2, 3, 3)],
    [{ kind: 'alter', change: () => ({ cents: 9 }) }, cents(9, 9, 9)],
  ] as const)('of frames leaves the trace of a faulty sender: %j', async (action, got) => {
    const { interceptor, client, trace } = await setUp();
    interceptor.on({ kind: 'event', stream: {} }).sabotage(action);

    expect(await run(client, 'Watch')).toMatchObject({ code: 'OK', got });

    expect(trace.filter({ stream: {} }).messages.map(({ body }) => body?.value)).toEqual(got);
    expect(trace.messages.flatMap(({ injected }) => injected)).toEqual([]);
  });

  test.each(METHODS)('of %s hides its request, or fails its reply', async (operation) => {
    const { interceptor, client, trace, seen } = await setUp();
    const omission = interceptor.on({ operation }).sabotage({ kind: 'drop' });

    expect((await run(client, operation)).code).toBe('UNAVAILABLE');
    await trace.settled({ quietFor: 30 });
    expect([trace.length, seen]).toEqual([0, []]);

    omission.remove();
    interceptor.on({ operation, kind: 'response' }).sabotage({ kind: 'fail', fault: {} });
    expect((await run(client, operation)).code).toBe('INTERNAL');
    expect(trace.messages.at(-1)).toMatchObject({ failed: true, injected: [] });
  });
});
