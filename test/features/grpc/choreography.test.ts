import {
  Choreography,
  GrpcClient,
  GrpcMock,
  MockResponse,
  never,
  Role,
  Service,
  type ChoreographyOptions,
  type Run,
} from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { COMMAND, DESCRIPTOR, IMPORT_PATHS, PROTO, role, service, start, TEA } from './choreography-shop';

const TO_STOCK = { STOCK_ADDR: '${stock.host}:${stock.port}' };

const add = (run: Run) => run.client<GrpcClient>('cart').request('Add', TEA);
const enact = (options: ChoreographyOptions) => new Choreography(options).enact();

describe('from a descriptor', () => {
  const run = useChoreography(DESCRIPTOR);

  test('a service calls a mocked role by its host and port, in the conversation of the test', async () => {
    run.mock('warehouse').returnFor('Reserve', new MockResponse().whenReceive(TEA).replyWith({ count: 7 }));

    expect(await add(run)).toMatchItem({ count: 7 });
    expect(run.mock('warehouse')).toBeInstanceOf(GrpcMock);
    expect(run.trace.messages.map(({ from, to, operation }) => `${from} ${to} ${operation}`)).toEqual([
      'test cart CartService/Add',
      'cart warehouse StockService/Reserve',
      'warehouse cart StockService/Reserve',
      'cart test CartService/Add',
    ]);
    expect(new Set(run.trace.messages.map(({ conversation }) => conversation)).size).toBe(1);
    expect(run.service('cart').output[0]).toMatch(/at (127\.0\.0\.1:\d+) and http:\/\/\1$/);
  });

  test('each role has only its own service', async () => {
    expect(() => run.mock('warehouse').returnFor('Add', new MockResponse())).toThrow(
      'has no operation "Add"',
    );
    await expect(run.client<GrpcClient>('cart').request('Reserve')).rejects.toThrow(
      'has no operation "Reserve"',
    );
  });

  test('a fault on an edge gives its status', async () => {
    run.edge('cart', 'warehouse').on({ operation: 'Reserve' }).fail('RESOURCE_EXHAUSTED');

    await expect(add(run)).rejects.toMatchObject({ code: 'RESOURCE_EXHAUSTED' });
  });

  test('a status that there is not is refused where it is written, for a call and for a frame', () => {
    for (const pattern of [{ operation: 'Reserve' }, { stream: { operation: 'Levels' } }])
      expect(() => run.edge('cart', 'warehouse').on(pattern).fail('UNAVAILBLE')).toThrow('UNAVAILABLE');
  });

  test('frames are in the conversation of their call, and an edge has faults for them', async () => {
    run.mock('warehouse').returnFor('Levels', new MockResponse().replyWithStream({ count: 1 }, { count: 2 }));
    run
      .edge('cart', 'warehouse')
      .on({ stream: {}, body: { count: 1 } })
      .drop();
    const counts: unknown[] = [];

    for await (const item of run.client<GrpcClient>('cart').stream('Watch', TEA))
      counts.push(item.getChild('count').value);

    expect(counts).toEqual([2]);
    expect(run.trace.filter({ stream: {} }).messages.map(({ from }) => from)).toEqual([
      'warehouse',
      'warehouse',
      'cart',
    ]);
    expect(new Set(run.trace.messages.map(({ conversation }) => conversation)).size).toBe(1);
  });
});

describe('between two services', () => {
  const roles = [role('cart'), role('stock')];
  const services = [service('cart', { env: TO_STOCK }), service('stock')];

  test('an idle stream lets the run settle, and a reset ends the stream of a test', async () => {
    await using run = await enact({ roles, services });
    const watch = run.client<GrpcClient>('cart').stream('Watch', TEA);
    expect((await watch.next()).value).toMatchItem(TEA);

    await run.settled();
    run.verify();
    await run.reset();

    await watch.next().catch(() => undefined);
    await add(run);
    expect(run.trace.messages.map(({ operation }) => operation)).toEqual([
      'CartService/Add',
      'StockService/Reserve',
      'StockService/Reserve',
      'CartService/Add',
    ]);
  });

  test('a caller keeps its channel while its partner is killed and started again', async () => {
    await using run = await enact({ roles, services });
    await add(run);

    await run.service('stock').kill();
    await expect(add(run)).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    await run.service('stock').restart();

    expect(await add(run)).toMatchItem({ sku: 'tea' });
  });

  test('a call to a service that is starting waits until it listens', async () => {
    let mayListen = Promise.resolve<unknown>(undefined);
    const stock = service('stock', { start: (env) => mayListen.then(() => start(env)) });
    await using run = await enact({ roles, services: [service('cart', { env: TO_STOCK }), stock] });
    await add(run);
    await run.reset();
    await run.service('stock').stop();
    mayListen = run.trace.waitFor({ to: 'stock' });

    const [, item] = await Promise.all([run.service('stock').restart(), add(run)]);

    expect(item).toMatchItem({ sku: 'tea' });
  });

  test('a mocked role replays what its service answered', async () => {
    await using recorded = await enact({ roles, services });
    const { value } = await add(recorded);
    const mock = { stock: { fallback: { replay: recorded.trace } } };
    await using run = await new Choreography({ roles, services }).enact({ mock });

    expect((await add(run)).value).toEqual(value);
  });

  test("a service's health checks of a mocked role need no stub, and break no contract", async () => {
    await using run = await new Choreography({ roles, services }).enact({ mock: ['stock'] });
    await using prober = new GrpcClient(PROTO, { endpoint: run.url('stock'), importPaths: IMPORT_PATHS });

    expect(await prober.request('Health/Check')).toMatchItem({ status: 'SERVING' });
    expect(run).toHaveMessage({ to: 'stock', operation: 'Health/Check' });
    expect(run).not.toHaveMessage({ to: 'stock', operation: 'Reserve' });
    expect(run).toBeValid();
    run.verify();
  });

  test('a monitor fails the run', async () => {
    await using run = await enact({ roles, services });
    run.monitor(never({ to: 'stock', operation: 'Reserve', body: { sku: 'tea' } }));

    await add(run).catch(() => undefined);

    expect(() => run.verify()).toThrow('StockService/Reserve');
  });

  test('set-up calls are made, and left out of the trace', async () => {
    const setUp = [{ call: 'cart', operation: 'Add', input: TEA }];
    const beforeStart = (run: Run) =>
      run.mock('stock').returnFor('Reserve', new MockResponse().replyWith(TEA));
    await using run = await new Choreography({ roles, services, setUp }).enact({
      mock: ['stock'],
      beforeStart,
    });

    expect(run.mock('stock').trace).toHaveMessage({ operation: 'Reserve', body: TEA });
    expect(run.trace.messages).toEqual([]);
  });

  test('with no contract, a call is passed on and named by its path', async () => {
    await using run = await enact({ roles: [role('cart'), new Role('stock')], services });

    expect(await add(run)).toMatchItem({ sku: 'tea' });
    expect(run).toHaveMessage({ from: 'cart', to: 'stock', operation: 'StockService/Reserve' });
  });

  test('a mocked role with no contract says that it needs one', async () => {
    await using run = await enact({
      roles: [role('cart'), new Role('stock')],
      services: services.slice(0, 1),
    });

    await expect(add(run)).rejects.toThrow();
    expect(() => run.verify()).toThrow(
      '"stock" was called by gRPC, which its mock cannot answer without a contract.',
    );
  });

  test("a service's path is not that of its gRPC role", async () => {
    await using run = await enact({ roles: [role('stock')], services: [service('stock', { path: '/api' })] });

    expect(new URL(run.url('stock')).pathname).toBe('/');
  });

  test('replicas share the calls of one channel', async () => {
    const stock = new Service({ name: 'stock', command: COMMAND });
    await using run = await enact({ roles, services: [service('cart', { env: TO_STOCK }), stock] });
    const processes = new Set([(await add(run)).getChild('count').value]);

    await run.scale('stock', 2);
    for (let call = 0; call < 4; call++) processes.add((await add(run)).getChild('count').value);

    expect(processes.size).toBe(2);
  });
});

test.each([
  ['stock.test:17071', 'stock.test:17071', {}],
  ['localhost:17071', 'dns:///localhost:17071', {}],
  ['https://stock.test', 'stock.test:443', { STOCK_TLS: 1 }],
])('grpc-js reaches the fixed address %s', async (address, STOCK_ADDR, env) => {
  await using run = await enact({
    roles: [role('cart'), role('stock', '', { address, fallback: 'sample' })],
    services: [new Service({ name: 'cart', command: COMMAND, env: { STOCK_ADDR, ...env } })],
  });

  await add(run);

  expect(run).toHaveMessage({ from: 'cart', to: 'stock', operation: 'Reserve', body: TEA });
  run.verify();
});
