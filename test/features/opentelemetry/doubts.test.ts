import { gzipSync } from 'node:zlib';
import { never, SpanReceiver, Trace, type MessagePattern } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { save } from '../conformance/support/bpmn';
import { call, lines, load, otlp, PURCHASE, PURCHASE_LINES, type Sketch } from './spans';

const [client, server] = call('shop>bank GET /old', [0, 20]);
const get = (more: Sketch['attributes']): Sketch => ({
  ...client,
  name: 'GET',
  attributes: { 'http.request.method': 'GET', ...more },
});
const RABBIT = { 'messaging.system': 'rabbitmq' };
const PIKA = 'opentelemetry.instrumentation.pika.pika_instrumentor';
const publish: Sketch = {
  ...{ id: 'p', service: 'shop', kind: 'producer', at: [0, 1], name: 'orders send', scope: PIKA },
  attributes: { ...RABBIT, 'messaging.destination': '(temporary)' },
};
const consume: Sketch = {
  ...{ id: 'c', service: 'depot', kind: 'consumer', at: [2, 3], parent: 'p' },
  attributes: {
    ...RABBIT,
    'messaging.destination': 'orders',
    'messaging.rabbitmq.routing_key': 'order.paid',
  },
};
const lost = (url: string, error: string): Sketch => ({ ...get({ 'url.full': url }), id: 'lost', error });
const renamed = (service: string): Sketch[] => [{ ...client, service }, server];
const grpc = { 'rpc.service': 'Stock', 'rpc.method': 'Get', 'rpc.grpc.status_code': 5 };

/** The spans, a pattern that they cannot rule out, the reason, and a pattern that they can. */
const DOUBTS: Record<string, [Sketch[], MessagePattern, string, MessagePattern]> = {
  'a routing key that pika did not record': [
    [publish],
    { operation: 'order.paid' },
    'routing key',
    { operation: 'GET /refunds' },
  ],
  'a call with no path': [
    [get({ 'server.address': 'bank' })],
    { operation: /refund/ },
    'their path',
    { operation: 'POST /refunds' },
  ],
  'a call with only a route': [
    [get({ 'url.template': '/pets/{id}' })],
    { operation: 'GET /pets/7' },
    'their path',
    { operation: 'GET /owners/7' },
  ],
  'a reply with no status': [
    [get({ 'url.full': 'http://bank/x' })],
    { status: 500 },
    'no HTTP status',
    { status: 500, operation: 'PUT /refunds' },
  ],
  "gRPC's status": [
    [{ ...client, attributes: grpc }],
    { status: 404 },
    "status is HTTP's",
    { status: 404, failed: false },
  ],
  'a query that the SDK hid': [
    call('shop>bank GET /x?sum=Redacted&page=1', [0, 9]),
    { query: { sum: '5' } },
    'parameter "sum"',
    { query: { page: '2' } },
  ],
  'a service with a longer name': [
    renamed('shop-api'),
    { from: 'shop', to: 'bank' },
    'similar name',
    { from: 'mail', to: 'bank' },
  ],
  'a service with no name': [
    renamed('unknown_service:node'),
    { from: 'shop', to: 'bank' },
    'nameless end',
    { from: 'shop', method: 'PUT' },
  ],
  'a callee with no spans': [[client], { from: 'bank' }, 'sent no spans', { from: 'bank', to: 'shop' }],
  'a consumer with no spans': [
    [publish, consume],
    { to: 'ledger' },
    'unseen',
    { to: 'ledger', kind: 'request' },
  ],
  'a producer with no spans': [
    [{ ...consume, parent: undefined }],
    { from: 'shop' },
    'nameless end',
    { from: 'shop', kind: 'request' },
  ],
  'an unanswered call to a bare address': [
    [client, server, lost('http://10.0.0.7:80/pay', 'timed out')],
    { to: 'bank', operation: 'GET /pay' },
    'Nobody answered',
    { to: 'bank', method: 'PUT' },
  ],
  'a service that crashed with its spans': [
    [client, server, lost('http://bank/pay', 'socket hang up')],
    { from: 'bank', to: 'mail' },
    'may have crashed',
    { from: 'bank', to: 'shop' },
  ],
};

test.each(Object.entries(DOUBTS))(
  'an absence is refused beside %s',
  async (_name, [spans, doubtful, reason, sure]) => {
    const [trace, file, exported] = [await load(spans), save(''), save('')];
    await trace.save(file);
    await trace.save(exported, { format: 'otlp' });

    for (const subject of [trace, await Trace.load(file), await Trace.load(exported)]) {
      expect(() => expect(subject).not.toHaveMessage(doubtful)).toThrow(reason);
      expect(() => never(doubtful).check(subject)).toThrow(reason);
      expect(subject).not.toHaveMessage(sure);
    }
  },
);

test('a service that refused the connection sent nothing', async () => {
  const trace = await load([client, server, lost('http://bank/pay', 'connect ECONNREFUSED')]);

  expect(trace).not.toHaveMessage({ from: 'bank', to: 'mail' });
});

test("pika's event goes by the key that a consumer recorded, or else by its exchange", async () => {
  const ofPika = { ...consume, scope: PIKA, attributes: { ...RABBIT, 'messaging.destination': 'ctag1.f0' } };
  const keyless = await load([publish, ofPika]);

  expect(lines(await load([publish, consume]))).toEqual(['shop -> depot order.paid event']);
  expect(lines(keyless)).toEqual(['shop -> depot orders (no routing key) event']);
  expect(keyless).toHaveMessage({ operation: 'orders' }, 1);
  expect(() => expect(keyless).not.toHaveMessage({ url: 'order.paid' })).toThrow('routing key');
});

test.each([0, 5000, -5000])(
  'a redirect within one client span keeps its paths and order, with a skew of %i ms',
  async (skew) => {
    const [, first] = call('shop>bank GET /old', [skew, skew + 20], {}, 302);
    const [, second] = call('shop>bank GET /new', [skew + 10, skew + 19]);
    const trace = await load([client, first, { ...second, parent: client.id }]);

    expect(lines(trace)).toEqual([
      'shop -> bank GET /old',
      'bank -> shop GET /old response 302',
      'shop -> bank GET /new',
      'bank -> shop GET /new response',
    ]);
    expect(trace).toHaveMessage({ operation: 'GET /old' }, 1);
  },
);

test("a call that a proxy rewrote goes by both paths, and by its receiver's contract", async () => {
  const [outer] = call('shop>gateway GET /api/pets/7', [0, 20]);
  const [, inner] = call('gateway>shelter GET /pets/7', [0, 20]);
  const spans = [outer, { ...inner, parent: outer.id }];
  const trace = await load(spans);

  const exported = save('');
  await trace.save(exported, { format: 'otlp' });

  expect(await Trace.load(exported)).toHaveMessage({ operation: 'GET /pets/7' }, 1);
  for (const operation of ['GET /api/pets/7', 'GET /api/pets/{id}', 'GET /pets/7', 'GET /pets/{id}'])
    expect(trace).toHaveMessage({ to: 'shelter', operation }, 1);
  expect(await load(spans, { routes: { shelter: ['GET /pets/{name}'] } })).toHaveMessage({
    path: { name: '7' },
  });
});

test('tries that have no spans are a gap', async () => {
  const attributes = { ...client.attributes, 'http.request.resend_count': 1 };
  const parent = 'depot/parcels';
  const again = [...PURCHASE, { ...client, attributes, parent }, server];
  const first = call('shop>bank GET /old?try=1', [-9, -1], { parent }, 503).map((span, at) =>
    at ? { ...span, id: 'first' } : span,
  );

  expect((await load(again)).incomplete).toBe(true);
  expect((await load([...again, ...first])).incomplete).toBe(false);
});

test('a sample shows no absence, though each of its conversations does', async () => {
  const withState = (traceState: string): Promise<Trace> =>
    load(PURCHASE.map((span) => ({ ...span, traceState })));
  const sample = await withState('a=b,ot=rv:12;th:e666');

  expect(() => expect(sample).not.toHaveMessage({ method: 'PUT' })).toThrow('a sample');
  expect(sample.conversations()[0]).not.toHaveMessage({ method: 'PUT' });
  expect(await withState('ot=th:0')).not.toHaveMessage({ method: 'PUT' });
});

test('a file with no spans shows no absence', async () => {
  const trace = await load([]);

  expect(() => expect(trace).not.toHaveMessage({ to: 'bank' })).toThrow('has no spans');
});

test("the receiver's env keeps a trace that the caller did not sample", async () => {
  await using receiver = await new SpanReceiver().start();

  expect(receiver.env.OTEL_TRACES_SAMPLER).toBe('always_on');
});

test.each(['trace', 'result'])(
  'a request under "%s", as the API of a store gives it, is read',
  async (key) => {
    expect(lines(await Trace.load(save(`{"${key}":${otlp(PURCHASE)}}`)))).toEqual(PURCHASE_LINES);
  },
);

test.each([
  ['compressed', gzipSync(otlp(PURCHASE))],
  ["Jaeger's", '{"data":[{"traceID":"a1","spans":[]}]}'],
  ["Zipkin's", '[{"traceId":"a1","id":"b2","localEndpoint":{}}]'],
])('a file that is %s is refused as that', async (reason, content) => {
  await expect(Trace.load(save(content))).rejects.toThrow(reason);
});

test('a role that sent spans before a reset still owes one for each answer', async () => {
  await using receiver = await new SpanReceiver({ exportDelay: 1 }).start();
  const send = (spans: Sketch[]): Promise<unknown> =>
    fetch(`${receiver.url}/v1/traces`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: otlp(spans),
    });
  await send([client, server]);
  await receiver.reset();
  await send(call('shop>bank GET /x', [0, 9], { trace: 'two' }, 502).slice(0, 1));
  await receiver.settled({ timeout: 1000 });

  expect(() => expect(receiver).not.toHaveMessage({ from: 'bank' })).toThrow('server span is missing');
});
