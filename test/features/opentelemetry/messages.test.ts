import 'choreo-rehearsal/jest';
import fc from 'fast-check';
import { call, lines, load, PURCHASE, PURCHASE_LINES, type Sketch } from './spans';

const [client, server] = call('shop>bank POST /charges/17?mode=fast', [0, 20], {}, 402);
const CHARGE = ['shop -> bank POST /charges/17', 'bank -> shop POST /charges/17 response 402'];

describe('calls', () => {
  test.each([
    ['current', client.attributes, server.attributes],
    [
      'old',
      { 'http.method': 'POST', 'http.url': 'http://bank/charges/17?mode=fast', 'http.status_code': 402 },
      { 'http.target': '/charges/17?mode=fast', 'http.route': '/charges/:id' },
    ],
  ])('pair by the %s conventions', async (_name, ofClient = {}, ofServer = {}) => {
    const trace = await load([
      { ...client, attributes: ofClient },
      { ...server, attributes: ofServer },
    ]);

    expect(lines(trace)).toEqual(CHARGE);
    expect(trace).toHaveMessage({
      operation: 'POST /charges/{id}',
      path: { id: '17' },
      query: { mode: 'fast' },
    });
    expect(trace).toHaveMessage({ kind: 'fault', answers: { method: 'POST', url: '/charges/17?mode=fast' } });
  });

  test.each([
    [
      {
        'rpc.system': 'grpc',
        'rpc.service': 'shop.Catalogue',
        'rpc.method': 'Get',
        'rpc.grpc.status_code': 5,
      },
    ],
    [
      {
        'rpc.system.name': 'grpc',
        'rpc.method': 'shop.Catalogue/Get',
        'rpc.response.status_code': 'NOT_FOUND',
      },
    ],
  ])('of gRPC go by service and method: %#', async (attributes) => {
    const trace = await load([client, server].map((span) => ({ ...span, attributes })));

    for (const operation of ['Catalogue/Get', 'Get', 'POST /shop.Catalogue/Get'])
      expect(trace).toHaveMessagesInOrder({ operation }, { operation, failed: true });
  });

  test('are not doubled by nested spans, and queries make none', async () => {
    const inner = (id: string, parent: string, service: string, attributes = {}): Sketch => ({
      id,
      parent,
      service,
      kind: 'client',
      at: [3, 4],
      attributes,
    });
    const trace = await load([
      { ...client, id: 'fetch', at: [-1, 21] },
      { id: 'retry', parent: 'fetch', service: 'shop', kind: 'internal', at: [-1, 21] },
      { ...client, parent: 'retry' },
      inner('connect', client.id, 'shop', { 'server.address': 'bank' }),
      server,
      { ...server, id: 'framework', parent: server.id },
      inner('query', 'framework', 'bank', { 'db.system': 'elasticsearch', 'peer.service': 'search' }),
      inner('its call', 'query', 'bank', { 'http.method': 'GET', 'http.url': 'http://search/_doc' }),
      inner('new query', 'framework', 'bank', { 'db.system.name': 'redis', 'server.address': 'cache' }),
    ]);

    expect([lines(trace), trace.incomplete]).toEqual([CHARGE, false]);
  });

  test('are not doubled by a sidecar', async () => {
    const spans = [{ ...client, id: 'own' }, { ...client, service: 'shop-proxy', parent: 'own' }, server];
    expect(await load(spans, { roles: { 'shop-proxy': 'shop' } })).toHaveMessage({ from: 'shop' }, 1);
  });

  test('whose two spans share an id, as in Zipkin, pair too', async () => {
    const shared = { ...server, id: client.id, parent: undefined };
    expect(lines(await load([shared, client, shared, client]))).toEqual(CHARGE);
  });

  test.each([
    [{ 'peer.service': 'psp', 'server.address': 'pay.test' }, 'psp'],
    [{ 'server.address': 'pay.test', 'server.port': 443 }, 'pay.test'],
    [{ 'net.peer.name': 'psp.staging.svc.cluster.local' }, 'psp'],
    [{ 'http.url': 'http://127.0.0.1:4001/x' }, '127.0.0.1:4001'],
    [{ 'http.url': 'http://127.0.0.1:4002/x' }, 'mapped'],
  ])('to a role with no spans go by its name or address: %j', async (attributes, to) => {
    const trace = await load([{ ...client, attributes: { 'http.method': 'GET', ...attributes } }], {
      roles: { '127.0.0.1:4002': 'mapped', shop: 'store' },
    });

    expect(trace).toHaveMessage({ from: 'store', fromService: 'shop', to }, 1);
  });

  test('that got no reply have none', async () => {
    const lost = { ...client, attributes: { 'http.method': 'GET', 'http.url': 'http://bank/x' } };

    expect(lines(await load([{ ...lost, error: 'ECONNREFUSED' }]))).toEqual([
      'shop -> bank GET /x [failed; ECONNREFUSED]',
    ]);
    expect(lines(await load([{ ...lost, error: 'gave up' }, server]))).toEqual([
      'shop -> bank GET /x [aborted; gave up]',
    ]);
    expect(
      lines(
        await load([
          { ...lost, error: 'gave up' },
          { ...server, error: 'late' },
        ]),
      ),
    ).toHaveLength(1);
  });
});

describe('events', () => {
  const current = (type: string): Record<string, string> => ({
    'messaging.system': 'kafka',
    'messaging.destination.name': 'orders',
    'messaging.operation.type': type,
  });
  const send = (id: string, more: Partial<Sketch> = {}): Sketch => ({
    id,
    service: 'shop',
    kind: 'producer',
    at: [10, 12],
    attributes: current('send'),
    ...more,
  });
  const take = (id: string, more: Partial<Sketch>): Sketch => ({
    id,
    service: 'ledger',
    kind: 'consumer',
    at: [20, 40],
    attributes: current('process'),
    ...more,
  });
  const receive = { kind: 'client', at: [0, 19], attributes: current('receive') } as const;
  const ONE = ['shop -> ledger orders event'];

  test.each<[string, Sketch[], string[]]>([
    ['by parent', [send('s'), take('p', { parent: 's' })], ONE],
    ['by a link', [send('s'), take('p', { trace: 'two', links: ['one/s'] })], ONE],
    [
      'with receive and process side by side',
      [send('s'), take('r', { ...receive, links: ['s'] }), take('p', { links: ['s'] })],
      ONE,
    ],
    [
      'with process below receive',
      [send('s'), take('r', { ...receive, parent: 's' }), take('p', { parent: 'r' })],
      ONE,
    ],
    [
      'with a receive that has no links',
      [send('s'), take('r', receive), take('p', { parent: 'r', links: ['s'] })],
      ONE,
    ],
    [
      'with create and send',
      [
        send('c', { attributes: current('create') }),
        send('s', { kind: 'client', links: ['c'] }),
        take('p', { links: ['c'] }),
      ],
      ONE,
    ],
    [
      'with nested producers',
      [send('outer'), send('s', { parent: 'outer' }), take('p', { parent: 'outer' })],
      ONE,
    ],
    [
      'with an empty poll and an acknowledgement',
      [
        send('s'),
        take('p', { parent: 's' }),
        take('r', receive),
        take('a', { kind: 'client', parent: 'p', attributes: current('settle') }),
      ],
      ONE,
    ],
    [
      'in a batch',
      [send('s'), send('t', { trace: 'two' }), take('p', { trace: 'three', links: ['one/s', 'two/t'] })],
      [...ONE, ...ONE],
    ],
    [
      'with two consumers',
      [send('s'), take('p', { parent: 's' }), take('q', { service: 'mail', at: [21, 22], links: ['s'] })],
      ['shop -> ledger, mail orders event'],
    ],
    ['with no consumer', [send('s')], ['shop -> (nobody) orders event']],
    ['with no producer', [take('p', {})], ['(unknown) -> ledger orders event']],
    [
      'by the old conventions',
      [
        send('s', {
          attributes: { 'messaging.destination': 'shop', 'messaging.rabbitmq.routing_key': 'orders' },
        }),
        take('p', { parent: 's', attributes: { 'messaging.destination': 'queue' } }),
      ],
      ONE,
    ],
  ])('pair %s', async (_name, spans, expected) => {
    const trace = await load(spans);

    expect([lines(trace), trace.incomplete]).toEqual([expected, false]);
    for (const { deliveries } of trace)
      expect(new Set(deliveries.map(({ to }) => to)).size).toBe(deliveries.length);
  });

  test('of a batch are delivered once, though the spans of the work on them have no links', async () => {
    const batch = [send('s'), send('t'), take('r', { ...receive, links: ['s', 't'] })];
    const trace = await load([...batch, take('p', { parent: 'r' }), take('q', { parent: 'r' })]);

    expect(trace).toHaveMessage({ deliveries: [{ to: 'ledger' }] }, 2);
  });

  test('list each try of a consumer', async () => {
    const trace = await load([
      send('s'),
      take('p', { parent: 's', error: 'locked' }),
      take('q', { parent: 's', at: [50, 60] }),
    ]);

    expect(trace).toHaveMessage({ deliveries: [{ outcome: 'rejected' }, { outcome: 'delivered' }] }, 1);
  });

  test('come before what a linked consumer does, in one conversation, though its clock is behind', async () => {
    const early = { trace: 'two', at: [-900, -800] } as const;
    const trace = await load([
      take('p', { ...early, links: ['one/s'] }),
      ...call('ledger>bank GET /rate', [-890, -880], { trace: 'two', parent: 'p' }),
      send('s'),
    ]);

    expect(trace.conversations().map(lines)).toEqual([
      [...ONE, 'ledger -> bank GET /rate', 'bank -> ledger GET /rate response'],
    ]);
  });

  test('whose producer is missing are one event of an incomplete trace', async () => {
    const trace = await load([
      take('p', { links: ['s'] }),
      take('q', { service: 'mail', at: [21, 22], links: ['s'] }),
    ]);

    expect([lines(trace), trace.incomplete]).toEqual([['(unknown) -> ledger, mail orders event'], true]);
  });

  test('whose links run in a circle still load', async () => {
    expect(lines(await load([take('p', { links: ['s'] }), send('s', { parent: 'p' })]))).toEqual(ONE);
  });
});

describe('order', () => {
  test('is the same whatever each clock says, and in whatever order the spans come', async () => {
    const spans = [...PURCHASE, ...call('bank>fraud GET /score', [14, 24], { parent: 'bank/charges' })];
    const expected = PURCHASE_LINES.toSpliced(
      2,
      0,
      'bank -> fraud GET /score',
      'fraud -> bank GET /score response',
    );
    const skew = fc.oneof(fc.integer({ min: -30, max: 30 }), fc.integer({ min: -1e7, max: 1e7 }));
    const skews = fc.record({ web: skew, shop: skew, bank: skew, depot: skew, fraud: skew });

    await fc.assert(
      fc.asyncProperty(
        skews,
        fc.shuffledSubarray(spans, { minLength: spans.length }),
        async (by, shuffled) => {
          const skewed = shuffled.map((span): Sketch => {
            const shift = by[span.service as 'web'];
            return { ...span, at: [span.at[0] + shift, span.at[1] + shift] };
          });
          expect(lines(await load(skewed))).toEqual(expected);
        },
      ),
    );
  });

  test('keeps calls that overlap, and one made after the reply', async () => {
    const trace = await load([
      ...call('web>shop GET /a', [0, 50]),
      ...call('shop>bank GET /b', [10, 40], { parent: 'shop/a' }),
      ...call('shop>depot GET /c', [12, 20], { parent: 'shop/a' }),
      ...call('shop>mail GET /d', [60, 70], { parent: 'shop/a' }),
    ]);

    expect(trace.messages.map(({ operation }) => operation?.at(-1)).join('')).toBe('abccbadd');
  });

  test("allows for the JavaScript SDK's starts, which are rounded down", async () => {
    const times: Sketch['at'][] = [
      [0, 9.5],
      [0, 8.1],
      [3, 4.6],
      [4, 4.3],
      [4, 8.7],
      [5, 6.3],
    ];

    expect(
      lines(await load(PURCHASE.map((span, place) => ({ ...span, at: times[place] ?? span.at })))),
    ).toEqual(PURCHASE_LINES);
  });
});
