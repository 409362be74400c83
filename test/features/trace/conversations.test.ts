import { MockResponse, Trace } from 'choreo-rehearsal';
import { send } from '../../support/soap-rig';
import { MILK, priceRequest, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();
const idsOf = (trace: Trace): number[][] =>
  trace.conversations().map((one) => one.messages.map(({ id }) => id));

test('each call of a client starts one, which a service carries on through traceparent', async () => {
  const mock = await rig.mock({ fallback: 'sample' });
  const client = rig.client(mock);
  mock.returnFor(
    'order',
    new MockResponse().replyWith(async ({ headers: { traceparent } }) => {
      await client.with({ headers: { traceparent } }).request('getPrice', 'milk');
      return {};
    }),
  );
  await client.request('order', 'Ana', MILK);
  await client.request('getPrice', 'tea');
  expect(idsOf(mock.trace)).toEqual([
    [1, 2, 3, 4],
    [5, 6],
  ]);
  expect(mock.trace.messages[0]?.headers.traceparent).toMatch(/^00-[\da-f]{32}-[\da-f]{16}-01$/);
});

test('messages with no id form the default one', async () => {
  const mock = await rig.mock({ fallback: 'sample' });
  await send(mock.url, priceRequest('milk'));
  await send(mock.url, priceRequest('tea'));
  expect(mock.trace.messages.map(({ conversation }) => conversation)).toEqual(Array(4).fill('default'));
});

test('a field names one, and joins calls that share nothing else, in a snapshot and a file too', async () => {
  const trace = new Trace({ correlate: { order: 'customer', '*': 'name' } });
  const client = rig.client(await rig.mock({ fallback: 'sample' }), { trace });
  await client.request('getPrice', 'Ana');
  await client.request('getPrice', 'Bia');
  await client.request('order', 'Ana', MILK);
  const file = rig.files({ 'trace.jsonl': '' });
  await trace.save(file);
  const traceId = String(trace.messages[0]?.headers.traceparent).slice(3, 35);
  for (const copy of [trace, trace.snapshot(), await Trace.load(file)]) {
    expect(idsOf(copy)).toEqual([
      [1, 2, 5, 6],
      [3, 4],
    ]);
    expect(copy.filter({ conversation: 'Ana' }).length).toBe(2);
    expect(copy.filter({ conversation: traceId }).length).toBe(2);
  }
});
