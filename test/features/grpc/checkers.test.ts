import * as grpc from '@grpc/grpc-js';
import { bind, GrpcClient, never, precedes, respondsTo } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { choreography, flows, judge, modelOf, task } from '../conformance/support/bpmn';
import { afterTest, CATALOGUE, deferred, gather, grpcJsServer, type Handlers } from './client-peers';

const ONE_CONVERSATION = { traceparent: `00-${'1'.repeat(32)}-${'2'.repeat(16)}-01` };

async function shop(handlers: Partial<Handlers> = {}): Promise<GrpcClient> {
  const { url: endpoint } = await grpcJsServer(handlers);
  const client = new GrpcClient(CATALOGUE, { endpoint, from: 'A', to: 'B', headers: ONE_CONVERSATION });
  afterTest(() => client.close());
  return client;
}

describe('a model', () => {
  test.each(['Get product', 'Catalogue/GetProduct', 'shop.Catalogue/GetProduct'])(
    'knows a call as "%s", and a failure by its code',
    async (name) => {
      const tasks = choreography(task('ask', 'A>B'), task('NotFound', 'B>A'), flows('ask NotFound'));
      const model = await modelOf(tasks, { operations: { ask: name } });
      const denied = { code: grpc.status.PERMISSION_DENIED };
      const verdicts = [];
      for (const [client, id] of [
        [await shop(), 404],
        [await shop(), 7],
        [await shop({ GetProduct: (_, done) => done(denied) }), 404],
      ] as const) {
        await client.exchange('GetProduct', { id });
        verdicts.push(judge(model, client.trace));
      }

      expect(verdicts).toEqual(['conforms', 'incomplete', 'deviates at 2']);
    },
  );

  test('leaves out the frames that it does not draw, and lets a stream end after later calls', async () => {
    const opened = deferred<grpc.ServerWritableStream<unknown, unknown>>();
    const client = await shop({ Watch: (call) => (call.write({ cents: 1 }), opened.resolve(call)) });
    const watching = gather(client.stream('Watch', { id: 1 }));
    await client.trace.waitFor({ stream: {} });
    await client.request('Restock', [{ id: 1 }]);
    (await opened.promise).end();
    await watching;
    const verdictOf = async (order: string, operations = {}): Promise<string> => {
      const tasks = order.split(' ').map((name) => task(name, name === 'price' ? 'B>A' : 'A>B'));
      return judge(await modelOf(choreography(...tasks, flows(order)), { operations }), client.trace);
    };
    const price = (body: object) => ({ price: { kind: 'event', operation: 'Watch', body } });

    expect(await verdictOf('Watch Restock')).toBe('conforms');
    expect(await verdictOf('Restock Watch')).toBe('deviates at 1');
    expect(await verdictOf('Watch price Restock', price({ cents: 1 }))).toBe('conforms');
    expect(await verdictOf('Watch Restock price', price({ cents: 1 }))).toBe('deviates at 2');
    await expect(verdictOf('Watch price Restock', price({ cnets: 1 }))).rejects.toThrow('"cents"?');
    await expect(verdictOf('Watch Restokc')).rejects.toThrow('Did you mean "Restock"?');
  });
});

test('rules speak of methods, frames and failures', async () => {
  const client = await shop();
  await client.request('Restock', [{ id: 7 }]);
  await client.exchange('GetProduct', { id: 7 });
  await gather(client.stream('Watch', { id: 1 }));
  const about = (operation: string) => ({ operation, body: { id: bind('product') } });
  const rules = [
    precedes(about('Restock'), about('shop.Catalogue/GetProduct')),
    never({ kind: 'fault', body: { code: 'NOT_FOUND' } }),
    respondsTo({ answers: { id: bind('call') } }, { stream: { id: bind('call') } }),
  ];
  const verdicts = (): string[] => rules.map((rule) => rule.check(client.trace).verdict);
  expect(verdicts()).toEqual(['satisfied', 'satisfied', 'satisfied']);

  await client.exchange('GetProduct', { id: 404 });

  expect(verdicts()).toEqual(['violated', 'violated', 'satisfied']);
  expect(() => never({ operation: 'Watch', body: { cnets: 1 } }).check(client.trace)).toThrow(
    'Did you mean "cents"?',
  );
});
