import { PassThrough } from 'node:stream';
import * as grpc from '@grpc/grpc-js';
import { GrpcClient, GrpcError, ValidationError, type GrpcClientOptions } from 'choreo-rehearsal';
import { afterTest, CATALOGUE, deferred, gather, grpcJsServer, type Handlers } from './client-peers';

async function clientOf(
  handlers: Partial<Handlers> = {},
  options: GrpcClientOptions = {},
): Promise<GrpcClient> {
  const client = new GrpcClient(CATALOGUE, { endpoint: (await grpcJsServer(handlers)).url, ...options });
  afterTest(() => client.close());
  return client;
}

function linesOf({ trace }: GrpcClient): string[] {
  return trace.messages.map(({ kind, from, body }) => `${from} ${kind} ${JSON.stringify(body?.value)}`);
}

describe('the four kinds of call', () => {
  test('a single call gives an item, and is a request and a reply in the trace', async () => {
    const client = await clientOf();
    const product = await client.request('GetProduct', { id: 7 });

    expect(product.value).toEqual({ id: 7, name: 'tea', availability: 'IN_STOCK', tags: [] });
    expect(client.trace.messages).toMatchObject([
      { kind: 'request', operation: 'Catalogue/GetProduct', to: 'Catalogue', outcome: 'delivered' },
      { kind: 'response', status: 200, failed: false, trailers: { 'grpc-status': '0' } },
    ]);
  });

  test('another status throws, and exchange gives it as a failed reply', async () => {
    const client = await clientOf();
    const failure = client.request('GetProduct', { id: 404 });

    await expect(failure).rejects.toBeInstanceOf(GrpcError);
    await expect(failure).rejects.toMatchObject({ code: 'NOT_FOUND', reason: 'No such thé.' });
    expect(await client.exchange('GetProduct', { id: 404 })).toMatchObject({
      failed: true,
      trailers: { 'grpc-status': '5' },
      body: { value: { code: 'NOT_FOUND' } },
    });
  });

  test('a stream of replies is frames between the request and the reply', async () => {
    const client = await clientOf();

    expect(await gather(client.stream('Watch', { id: 2 }))).toEqual([{ cents: 1 }, { cents: 2 }]);
    expect(linesOf(client)).toEqual([
      'client request {"id":2}',
      'Catalogue event {"cents":1}',
      'Catalogue event {"cents":2}',
      'Catalogue response undefined',
    ]);
    await expect(client.request('Watch', { id: 2 })).rejects.toThrow("client.stream('Watch'");
  });

  test('a stream of requests is an array, an iterable, one message or none', async () => {
    const client = await clientOf();
    const count = async (input?: unknown): Promise<unknown> => (await client.request('Restock', input)).value;

    expect(await count([{ name: 'a' }, {}])).toEqual({ count: 2 });
    expect(linesOf(client).map((line) => line.slice(0, 20))).toEqual([
      'client request undef',
      'client event {"id":0',
      'client event {"id":0',
      'Catalogue response {',
    ]);
    expect(await count(new Set([{}, {}, {}]))).toEqual({ count: 3 });
    expect(await count(new PassThrough({ objectMode: true }).end({}))).toEqual({ count: 1 });
    expect(await count({ name: 'a' })).toEqual({ count: 1 });
    expect(await count([])).toEqual({ count: 0 });
    expect(await count()).toEqual({ count: 0 });
  });

  test('each offer can wait for the answer to the last', async () => {
    const client = await clientOf();
    const offers = new PassThrough({ objectMode: true });
    const answers: unknown[] = [];
    offers.write({ cents: 1 });
    for await (const price of client.stream('Haggle', offers)) {
      if (answers.push(price.value) < 3) offers.write(price);
      else offers.end();
    }

    expect(answers).toEqual([{ cents: 2 }, { cents: 3 }, { cents: 4 }]);
  });

  test('stream and exchange serve every kind', async () => {
    const client = await clientOf();

    expect(await gather(client.stream('GetProduct', { id: 1 }))).toMatchObject([{ name: 'tea' }]);
    expect(await gather(client.stream('Restock', [{}, {}]))).toEqual([{ count: 2 }]);
    for (const method of ['GetProduct', 'Watch', 'Restock', 'Haggle'])
      expect(await client.exchange(method, {})).toMatchObject({
        failed: false,
        trailers: { 'grpc-status': '0' },
      });
  });

  test('a status is thrown after the messages that came before it', async () => {
    const client = await clientOf({
      Watch(call) {
        call.write({ cents: 1 });
        call.emit('error', { code: grpc.status.ABORTED });
      },
    });

    expect(await gather(client.stream('Watch'))).toMatchObject([{ cents: 1 }, { code: 'ABORTED' }]);
  });
});

describe('ending a call early', () => {
  test('break cancels it, and ends its input', async () => {
    const [cancelled, released] = [deferred(), deferred()];
    const client = await clientOf({
      Haggle: (call) =>
        void call.on('cancelled', cancelled.resolve).on('data', () => call.write({ cents: 1 })),
    });
    function* offers(): Generator<object> {
      try {
        for (;;) yield { cents: 1 };
      } finally {
        released.resolve();
      }
    }
    for await (const price of client.stream('Haggle', offers())) if (price) break;

    await Promise.all([cancelled.promise, released.promise]);
    expect(client.trace.messages[0]).toMatchObject({
      outcome: 'aborted',
      note: 'The caller cancelled the call.',
    });
  });

  test('an invalid message of an array is refused before anything is sent', async () => {
    const client = await clientOf();

    await expect(client.request('Restock', [{}, { nmae: 'a' }])).rejects.toBeInstanceOf(ValidationError);
    expect(client.trace.messages).toEqual([]);
  });
});
