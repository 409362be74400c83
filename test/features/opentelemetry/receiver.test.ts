import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { never, precedes, RuleMonitor, SpanReceiver } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { call, EPOCH, lines, otlp, PURCHASE, PURCHASE_LINES, without, type Sketch } from './spans';

const JSON_TYPE = { 'content-type': 'application/json' };
const REFUND = call('shop>bank POST /refunds', [200, 210], { trace: 'two' });

const open = (options = {}): Promise<SpanReceiver> =>
  new SpanReceiver({ exportDelay: 50, ...options }).start();

async function post(
  { url }: SpanReceiver,
  path: string,
  body: string | Buffer,
  headers: object = JSON_TYPE,
): Promise<[number, string]> {
  const reply = await fetch(url + path, { method: 'POST', body, headers: { ...headers } });
  return [reply.status, await reply.text()];
}

async function send(receiver: SpanReceiver, spans: readonly Sketch[], delay = 0): Promise<void> {
  await sleep(delay);
  await post(receiver, '/v1/traces', otlp(spans));
}

test.concurrent(
  'spans that come one by one, children first, end in the order of their parentage',
  async () => {
    await using receiver = await open();
    const waiting = receiver.trace.waitFor({ operation: 'POST /parcels' });
    for (const span of PURCHASE.toReversed()) await send(receiver, [span], 5);
    const parcel = await waiting;
    await send(receiver, call('web>shop GET /', [-20, -10], { trace: 'earlier' }));
    await receiver.settled();

    expect(receiver.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(parcel.from).toBe('shop');
    expect(lines(receiver.trace).slice(2)).toEqual(PURCHASE_LINES);
    expect(receiver).toHaveMessage({ answers: parcel }, 1);
  },
);

test.concurrent(
  'an absence is refused until the spans have settled, and again once the test has gone on',
  async () => {
    await using receiver = await open();
    const noRefund = (subject: object = receiver): void =>
      expect(subject).not.toHaveMessage({ operation: 'POST /refunds' });
    await send(receiver, PURCHASE);

    expect(noRefund).toThrow('on their way');
    expect(() => noRefund(receiver.trace.snapshot())).toThrow('on their way');
    await receiver.settled();
    noRefund();
    const late = send(receiver, REFUND, 100);
    await sleep(20);
    expect(noRefund).toThrow('on their way');
    await receiver.settled();
    expect(noRefund).toThrow('but 1 did');
    await late;
  },
);

test.concurrent('a rule waits for the spans that would break it, or mend it', async () => {
  await using receiver = await open();
  await send(
    receiver,
    PURCHASE.filter(({ id }) => !id.includes('charges')),
  );
  const late = send(receiver, [...PURCHASE, ...REFUND], 100);

  await Promise.all([
    expect(receiver).toSatisfyRule(precedes({ to: 'bank' }, { to: 'depot' })),
    expect(receiver).not.toSatisfyRule(never({ operation: 'POST /refunds' })),
    late,
  ]);
  expect(() => new RuleMonitor(receiver, never({ to: 'bank' }))).toThrow('A monitor cannot watch spans');
});

test.concurrent(
  'settling waits for a parent that has not ended, and leaves a gap if it never does',
  async () => {
    await using receiver = await open();
    const [root] = PURCHASE as [Sketch];
    await send(receiver, without(root.id));
    await receiver.settled({ timeout: 600 });
    expect(() => expect(receiver).not.toHaveMessage({ to: 'mail' })).toThrow('which is missing');

    await Promise.all([
      send(receiver, [root], 800),
      receiver.settled().then(() => expect(receiver).not.toHaveMessage({ to: 'mail' })),
    ]);
  },
);

test.concurrent('a receiver that has heard nothing, or was stopped early, shows no absence', async () => {
  const receiver = await open();
  await receiver.settled();
  expect(() => expect(receiver).not.toHaveMessage({})).toThrow('No span has reached the receiver');
  await send(receiver, PURCHASE);
  await receiver.stop();

  expect(receiver).toHaveMessage({ to: 'bank' });
  expect(() => expect(receiver).not.toHaveMessage({ to: 'mail' })).toThrow('was stopped while');
});

test.concurrent('a reset forgets the spans on their way, and the rest of their traces', async () => {
  await using receiver = await open();
  await Promise.all([receiver.reset(), send(receiver, PURCHASE.slice(2))]);
  await send(receiver, [...PURCHASE.slice(0, 2), ...REFUND]);
  await receiver.settled();

  expect(lines(receiver.trace)).toEqual([
    'shop -> bank POST /refunds',
    'bank -> shop POST /refunds response',
  ]);
});

test.concurrent('a trace that outlasts a reset hides nothing that it does afterwards', async () => {
  await using receiver = await open();
  await send(receiver, PURCHASE);
  await receiver.reset();
  const now = Date.now() - EPOCH + 100;
  await send(receiver, call('shop>bank POST /refunds', [now, now + 9]));

  expect((await receiver.trace.waitFor({ to: 'bank' })).operation).toBe('POST /refunds');
});

test.concurrent('it takes gzip, and drops metrics and logs', async () => {
  await using receiver = await open();

  expect([
    await post(receiver, '/v1/traces', gzipSync(otlp(PURCHASE)), {
      ...JSON_TYPE,
      'content-encoding': 'gzip',
    }),
    await post(receiver, '/v1/metrics', '{"resourceMetrics":[]}'),
    await post(receiver, '/v1/logs', Buffer.from([10, 0]), { 'content-type': 'application/x-protobuf' }),
  ]).toEqual([
    [200, '{}'],
    [200, '{}'],
    [200, ''],
  ]);
  await receiver.settled();
  expect([lines(receiver.trace), receiver.trace.incomplete]).toEqual([PURCHASE_LINES, false]);
});

test.concurrent.each([
  ['/v1/traces', '{"resourceSpans":[', JSON_TYPE, 400, 'not JSON'],
  ['/v1/traces', 'garbage', { 'content-type': 'application/x-protobuf' }, 400, 'not OTLP spans in protobuf'],
  ['/v1/traces', '{}', { 'content-type': 'text/plain' }, 415, 'The content type must be'],
  [
    '/v1/traces',
    gzipSync(' '.repeat(50_000)),
    { ...JSON_TYPE, 'content-encoding': 'gzip' },
    413,
    'larger than',
  ],
  ['/', '{}', JSON_TYPE, 404, '/v1/traces'],
  [
    '/opentelemetry.proto.collector.trace.v1.TraceService/Export',
    '',
    { 'content-type': 'application/grpc' },
    415,
    'http/protobuf',
  ],
])(
  'an export that is refused makes the trace incomplete: %#',
  async (path, body, headers, status, problem) => {
    await using receiver = await open({ limits: { maxBodyBytes: 20_000 } });
    await send(receiver, PURCHASE);

    expect(await post(receiver, path, body, headers)).toEqual([status, expect.stringContaining(problem)]);
    await receiver.settled();
    expect(() => expect(receiver).not.toHaveMessage({ to: 'mail' })).toThrow(problem);
  },
);

test("without its env, it waits as long as an SDK's batch may", async () => {
  await using receiver = await new SpanReceiver().start();

  await expect(receiver.settled({ timeout: 50 })).rejects.toThrow('never quiet for 5450 ms');
  expect(receiver.env).toMatchObject({
    OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url,
    OTEL_BSP_SCHEDULE_DELAY: '50',
  });
  await expect(receiver.settled({ timeout: 50 })).rejects.toThrow('never quiet for 500 ms');
});

test.each([
  [{ correlate: 'orderId' }, 'which have no bodies'],
  [{ role: {} }, 'Did you mean "roles"?'],
  [{ roles: ['shop'] }, "each service's role"],
  [{ exportDelay: -1 }, 'exportDelay'],
])('a bad option is refused: %j', (options, problem) => {
  expect(() => new SpanReceiver(options as object)).toThrow(problem);
});
