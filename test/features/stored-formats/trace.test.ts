import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Trace } from 'choreo-rehearsal';

test('a trace file of version 1 opens', async () => {
  const trace = await Trace.load(path.join(__dirname, 'fixtures/trace-1.jsonl'));
  const [milk, , gold] = trace.messages;
  expect(trace.messages).toMatchObject([
    { kind: 'request', from: 'shop', to: 'store', operation: 'getPrice', url: '/store', mocked: true },
    { kind: 'response', status: 200, answers: milk, body: { value: { price: Infinity } } },
    { kind: 'request', body: { name: 'getPrice', namespace: 'urn:store', value: { name: 'gold' } } },
    { kind: 'fault', answers: gold, body: { value: { name: 'UnknownProduct', detail: { name: 'gold' } } } },
    {
      outcome: 'dropped',
      injected: ['drop'],
      headers: { authorization: '[redacted]' },
      body: { value: { customer: 'João', card: { password: '[redacted]' } } },
      violations: [{ path: 'lines[0].quantity' }],
    },
  ]);
  expect(String(gunzipSync(milk!.raw))).toContain('>milk<');
  expect(gold?.body?.getChild('{urn:store}name').getContent()).toBe('gold');
  expect([trace.conversations().length, trace.truncated]).toEqual([3, false]);
});

test('a trace file of version 1 with frames and trailers opens', async () => {
  const { messages } = await Trace.load(path.join(__dirname, 'fixtures/trace-1-frames.jsonl'));
  const [tick, plain, chat] = messages;

  expect(messages).toMatchObject([
    {
      kind: 'event',
      from: 'feed',
      to: 'shop',
      headers: { event: 'tick', id: '1' },
      body: { value: { price: 3 } },
    },
    { operation: 'GET /prices', stream: { url: '/prices', from: 'shop' }, body: { value: 'plain' } },
    { kind: 'request', url: '/chat', stream: undefined },
    { status: 101, answers: chat },
    { stream: chat, from: 'shop', outcome: 'dropped', injected: ['drop'] },
    { stream: chat, body: { value: { password: '[redacted]' } } },
    { stream: chat, from: 'feed', raw: Buffer.from([0, 255]), body: { value: Buffer.from([0, 255]) } },
    { url: '/sum' },
    { status: 200, trailers: { 'x-checksum': '900150' } },
  ]);
  expect(plain?.stream).toBe(tick?.stream);
});

test('a trace file of version 1 that was made from spans opens, and still has no bodies', async () => {
  const trace = await Trace.load(path.join(__dirname, 'fixtures/trace-1-spans.jsonl'));

  expect(trace.filter({ from: 'shop-api' }).messages).toMatchObject([
    { to: 'bank.test', operation: 'POST /charges/17' },
    { operation: 'order.paid', deliveries: [{ to: 'depot' }] },
  ]);
  expect(trace.incomplete).toBe(false);
  expect(() => trace.filter({ body: { amount: 1 } })).toThrow('no bodies');
});
