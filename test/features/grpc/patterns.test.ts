import path from 'node:path';
import { Broker, GrpcClient, Interceptor, Service, Trace, type MessagePattern } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { useFolder } from '../report/reported-run';
import { afterTest, CATALOGUE, deferred, gather, grpcJsServer, type Handlers } from './client-peers';

const folder = useFolder();

async function shop(handlers: Partial<Handlers> = {}, trace?: Trace): Promise<GrpcClient> {
  const { url } = await grpcJsServer(handlers);
  const client = new GrpcClient(CATALOGUE, { endpoint: url, from: 'shop', to: 'catalogue', trace });
  afterTest(() => client.close());
  await client.contract();
  return client;
}

async function callAll(client: GrpcClient): Promise<Trace> {
  await client.exchange('GetProduct', { id: 7 });
  await client.exchange('GetProduct', { id: 404 });
  await gather(client.stream('Watch', { id: 2 }));
  await client.request('Restock', [{ name: 'tea' }, { name: 'milk' }]);
  await gather(client.stream('Haggle', [{ cents: 5 }]));
  return client.trace;
}

async function savedAndLoaded(trace: Trace): Promise<Trace> {
  await trace.save(path.join(folder, 'calls.jsonl'));
  return await Trace.load(path.join(folder, 'calls.jsonl'));
}

function refusalOf(trace: Trace, pattern: object): string {
  try {
    expect(trace).not.toHaveMessage(pattern);
    return 'it passed';
  } catch (error) {
    return String(error);
  }
}

const COUNTS: [MessagePattern, number][] = [
  [{ operation: 'GetProduct' }, 2],
  [{ operation: 'Catalogue/GetProduct', kind: 'response' }, 2],
  [{ operation: 'shop.Catalogue/GetProduct', kind: 'fault', body: { code: 'NOT_FOUND' } }, 1],
  [{ answers: { operation: 'GetProduct', body: { id: 7 } }, body: { availability: 'IN_STOCK' } }, 1],
  [{ operation: 'Restock', body: { name: 'milk' } }, 1],
  [{ operation: 'shop.Catalogue/Watch', kind: 'event' }, 2],
  [{ operation: 'Watch', from: 'catalogue', body: { cents: 2 } }, 1],
  [{ stream: { operation: 'Haggle' }, to: 'shop', body: { cents: 6 } }, 1],
  [{ operation: 'Watch', failed: false }, 1],
];

const POSSIBLE: MessagePattern[] = [
  { operation: 'Restock', body: { name: 'jam', price: undefined } },
  { operation: 'Restock', body: { availability: 'SOLD_OUT' } },
  { operation: 'Watch', from: 'catalogue', body: { cents: 9 } },
  { operation: 'Haggle', to: 'shop', body: { cents: 9 } },
  { kind: 'event', body: { cents: 9 } },
  { stream: { operation: 'Watch' }, body: { cents: 9 } },
  { operation: 'Watch', kind: 'fault', body: { code: 'UNAVAILABLE' } },
  { operation: 'Health/Check', body: { service: 'shop' } },
];

const SLIPS: [object, string][] = [
  [{ operation: 'GetProdcut' }, 'Did you mean "GetProduct"?'],
  [{ operation: 'Catalog/GetProduct' }, 'Did you mean "Catalogue/GetProduct"?'],
  [{ operation: '/shop.Catalogue/GetProduct' }, 'Did you mean'],
  [{ operation: 'Wacth', kind: 'event' }, 'Did you mean "Watch"?'],
  [{ operation: 'GetProduct', body: { di: 7 } }, 'body.di: is not a field'],
  [{ operation: 'Restock', body: { nmae: 'tea' } }, 'Did you mean "name"?'],
  [{ operation: 'Restock', body: { availability: 'SOLDOUT' } }, 'Did you mean "SOLD_OUT"?'],
  [{ operation: 'Restock', body: { name: undefined } }, 'is never absent: left out, it is ""'],
  [{ operation: 'Restock', body: { tags: undefined } }, 'is never absent: left out, it is []'],
  [{ operation: 'Watch', body: { cnets: 9 } }, 'Did you mean "cents"?'],
  [{ operation: 'Watch', from: 'catalogue', body: { cnets: 9 } }, 'Did you mean "cents"?'],
  [{ operation: 'Watch', kind: 'event', body: { id: 9 } }, 'body.id: is not a field'],
  [{ stream: { operation: 'Haggle' }, body: { cents: 'many' } }, 'body.cents: expected'],
  [{ operation: 'GetProduct', kind: 'event' }, '"Catalogue/GetProduct" has no frames'],
  [{ stream: { operation: 'GetProduct' } }, '"Catalogue/GetProduct" has no frames'],
  [{ operation: 'Watch', kind: 'event', from: 'shop' }, 'come from "catalogue"'],
  [{ operation: 'Restock', kind: 'event', from: 'catalogue' }, 'go to "catalogue"'],
  [{ operation: 'Restock', kind: 'request', body: { name: 'jam' } }, "write kind: 'event'"],
  [{ operation: 'Watch', kind: 'response', body: { cents: 9 } }, "write kind: 'event'"],
  [{ operation: 'Watch', kind: 'event', headers: { tenant: 'a' } }, 'write stream: { headers'],
  [{ kind: 'fault', body: { code: 'NOTFOUND' } }, 'Did you mean "NOT_FOUND"?'],
  [{ status: 5 }, "write failed: true, body: { code: 'NOT_FOUND' }"],
  [{ status: 'UNAVAILABLE' }, "write failed: true, body: { code: 'UNAVAILABLE' }"],
  [{ operation: 'GetProduct', status: 404 }, "status is HTTP's"],
];

test('requests, replies and frames go by each name of their method, live and from a file', async () => {
  const live = await callAll(await shop());

  for (const trace of [live, await savedAndLoaded(live)]) {
    expect(COUNTS.map(([pattern]) => [pattern, trace.filter(pattern).length])).toEqual(COUNTS);
    expect(trace.filter({ kind: 'event' })).toBeValid();
    expect(String(trace.messages[3])).toContain('Catalogue/GetProduct response { code: "NOT_FOUND"');
  }
});

test.each(['before any call', 'after each call', 'beside a broker'])(
  'a pattern that cannot match is refused with advice, %s',
  async (when) => {
    const trace = new Trace();
    const client = await shop({}, trace);
    const broker = when === 'beside a broker' ? await new Broker({ trace }).start() : undefined;
    afterTest(() => broker?.stop());
    if (when !== 'before any call') await callAll(client);

    expect(POSSIBLE.map((pattern) => [pattern, refusalOf(trace, pattern)])).toEqual(
      POSSIBLE.map((pattern) => [pattern, 'it passed']),
    );
    const unadvised = SLIPS.map(([pattern, advice]) => ({ pattern, advice, got: refusalOf(trace, pattern) }));
    expect(unadvised.filter(({ advice, got }) => !got.includes(advice))).toEqual([]);
  },
);

test('a file has no contract, and its messages still show a slip', async () => {
  const trace = await savedAndLoaded(await callAll(await shop()));

  expect(refusalOf(trace, { operation: 'GetProdcut' })).toContain('Did you mean "GetProduct"?');
  expect(refusalOf(trace, { operation: 'Restock', body: { nmae: 'tea' } })).toContain('Did you mean "name"?');
  expect(refusalOf(trace, { operation: 'GetProduct', status: 404 })).toContain("status is HTTP's");
  expect(refusalOf(trace, { operation: 'GetProduct', kind: 'event' })).toContain('has no frames');
  expect(refusalOf(trace, { operation: 'Watch', kind: 'response', body: { cents: 9 } })).toContain('frames');
  expect(refusalOf(trace, { kind: 'fault', body: { code: 'NOTFOUND' } })).toContain('"NOT_FOUND"');
});

test('a call in flight may still fail, and a wait finds the frame of an open stream', async () => {
  const asked = deferred<() => void>();
  const client = await shop({
    GetProduct: (_, done) => asked.resolve(() => done(null, {})),
    Watch: (call) => void call.write({ cents: 3 }),
  });
  const reply = client.request('GetProduct', { id: 1 });
  const answer = await asked.promise;
  expect(refusalOf(client.trace, { operation: 'GetProduct', kind: 'fault' })).toContain('too early');
  answer();
  await reply;

  void gather(client.stream('Watch', { id: 1 }));
  const frame = await client.trace.waitFor({ operation: 'Watch', from: 'catalogue' });

  expect(frame.body?.value).toEqual({ cents: 3 });
  expect(frame).toBeValid();
});

async function intercepted(contract: string | undefined): Promise<{ edge: Interceptor; client: GrpcClient }> {
  const { url: endpoint } = await grpcJsServer();
  const catalogue = new Service(contract, { name: 'catalogue', endpoint });
  const edge = await new Interceptor().intercept().from('shop').to(catalogue);
  const client = new GrpcClient(CATALOGUE, { endpoint: edge.url });
  afterTest(() => client.close().then(() => edge.stop()));
  return { edge, client };
}

test('a call that is on its way may yet open a stream with the frame', async () => {
  const { edge, client } = await intercepted(CATALOGUE);
  edge.on({ operation: 'Watch', kind: 'request' }).delay(500);
  const watching = gather(client.stream('Watch', { id: 1 }));
  await edge.trace.waitFor({ operation: 'Watch' });

  expect(refusalOf(edge.trace, { operation: 'Watch', from: 'catalogue' })).toContain('too early');
  await watching;
});

test('with no contract, any Service/Method may be called, and only a slip is refused', async () => {
  const { edge, client } = await intercepted(undefined);
  expect(refusalOf(edge.trace, { operation: 'Basket/Empty' })).toBe('it passed');

  await callAll(client);
  await edge.trace.settled();

  expect(edge).toHaveMessage({ operation: 'GetProduct', failed: true, body: { code: 'NOT_FOUND' } }, 1);
  expect(refusalOf(edge.trace, { operation: 'Catalogue/GetProdcut' })).toContain('"Catalogue/GetProduct"?');
  expect(refusalOf(edge.trace, { operation: 'GetProduct', body: { id: 7 } })).toContain('no contract');
  expect(refusalOf(edge.trace, { kind: 'fault', body: { code: 'NOTFOUND' } })).toContain('"NOT_FOUND"?');
});
