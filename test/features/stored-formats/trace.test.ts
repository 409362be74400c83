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
