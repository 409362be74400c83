import { execFile } from 'node:child_process';
import { constants } from 'node:http2';
import { PassThrough } from 'node:stream';
import { promisify } from 'node:util';
import * as grpc from '@grpc/grpc-js';
import { GrpcClient, GrpcError, GrpcMock, loadContract, ValidationError } from 'choreo-rehearsal';
import {
  clientOf,
  answer,
  CATALOGUE,
  deferred,
  framed,
  gather,
  grpcJsServer,
  rawServer,
} from './client-peers';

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

  test.each([
    ['throws', () => Promise.reject(new Error('Out of stock.')), 'Out of stock.'],
    ['gives an invalid message', () => Promise.resolve({ nmae: 'a' }), 'nmae'],
  ])('an input that %s cancels the call, and does not complete it', async (_what, second, problem) => {
    const [first, closed] = [deferred(), deferred<object>()];
    const { url } = await rawServer((stream) => {
      let isComplete = false;
      stream.on('data', () => first.resolve()).on('end', () => (isComplete = !stream.rstCode));
      stream.on('close', () => closed.resolve({ isComplete, code: stream.rstCode }));
    });
    async function* products(): AsyncGenerator<object> {
      yield {};
      await first.promise;
      yield await second();
    }

    await expect(new GrpcClient(CATALOGUE, { endpoint: url }).request('Restock', products())).rejects.toThrow(
      problem,
    );
    expect(await closed.promise).toEqual({ isComplete: false, code: constants.NGHTTP2_CANCEL });
  });

  test('a signal ends one call, and the others go on, on the same connection', async () => {
    const { url, sessions } = await rawServer(
      (stream, headers) => headers.hang ?? answer(stream, framed(8, 1)),
    );
    const client = new GrpcClient(await loadContract(CATALOGUE), { endpoint: url });
    const stop = new AbortController();
    const other = client.request('GetProduct');
    const doomed = client.with({ signal: stop.signal, headers: { hang: 'yes' } }).request('GetProduct');
    stop.abort(new Error('Enough.'));

    await expect(doomed).rejects.toThrow('Enough.');
    expect([(await other).value, (await client.request('GetProduct')).value]).toMatchObject([
      { id: 1 },
      { id: 1 },
    ]);
    expect(sessions).toHaveLength(1);
  });

  test.each(['reset', 'close'] as const)(
    '%s() hangs up on a stream, which is not in flight while it is idle',
    async (end) => {
      const cancelled = deferred();
      const client = await clientOf({
        Watch: (call) => void call.on('cancelled', cancelled.resolve).write({ cents: 1 }),
      });
      const prices = client.stream('Watch');
      await prices.next();
      expect(client.trace.inFlight).toEqual([]);
      await client[end]();

      await expect(prices.next()).rejects.toThrow(new RegExp(`The client was ${end}`));
      await cancelled.promise;
    },
  );
});

test('closing tells the server of no error', async () => {
  const { url, sessions } = await rawServer((stream) => answer(stream, framed()));
  const client = new GrpcClient(CATALOGUE, { endpoint: url });
  await client.request('GetProduct');
  const farewell = new Promise((resolve) => sessions[0]?.on('goaway', resolve));
  await client.close();

  expect(await farewell).toBe(constants.NGHTTP2_NO_ERROR);
});

describe('back-pressure', () => {
  const NAME = 'x'.repeat(10_000);

  test('an input is read no faster than the server reads', async () => {
    const { url } = await rawServer(() => undefined);
    let taken = 0;
    function* products(): Generator<object> {
      while (taken++ < 1000) yield { name: NAME };
    }
    const client = new GrpcClient(CATALOGUE, { endpoint: url, timeout: 200 });

    await expect(client.request('Restock', products())).rejects.toMatchObject({ code: 'DEADLINE_EXCEEDED' });
    expect(taken).toBeLessThan(50);
  });

  test('a reader that waits holds up its own stream alone, and then gets all of it', async () => {
    const [count, price] = [
      300,
      Buffer.concat([Buffer.from([0, 0, 0, 0x27, 0x13, 0x12, 0x90, 0x4e]), Buffer.from(NAME)]),
    ];
    const { url } = await rawServer((stream, headers) =>
      answer(
        stream,
        headers[':path']?.endsWith('Watch') ? Buffer.concat(Array(count).fill(price)) : framed(),
      ),
    );
    const client = new GrpcClient(CATALOGUE, { endpoint: url });
    const prices = client.stream('Watch');
    await prices.next();
    for (let other = 0; other < 30; other++) await client.request('GetProduct');

    expect(client.trace.messages.filter(({ kind }) => kind === 'event').length).toBeLessThan(50);
    expect(await gather(prices)).toHaveLength(count - 1);
  });
});

test('a mock that shares the trace records each message once', async () => {
  await using mock = await new GrpcMock('catalogue', CATALOGUE, { fallback: 'sample' }).start();
  await using sharing = new GrpcClient(CATALOGUE, { endpoint: mock.url, trace: mock.trace });
  await using apart = new GrpcClient(CATALOGUE, { endpoint: mock.url });
  const kindsIn = async (client: GrpcClient): Promise<string[]> => {
    for (const method of ['GetProduct', 'Watch']) await gather(client.stream(method, { id: 1 }));
    for (const method of ['Restock', 'Haggle']) await gather(client.stream(method, [{}, {}]));
    return client.trace.messages
      .map(({ kind, operation, from }) => `${operation} ${kind} ${from === 'client'}`)
      .sort();
  };

  expect(await kindsIn(sharing)).toEqual(await kindsIn(apart));
  expect(mock.trace.inFlight).toEqual([]);
});

test('more calls at once than the server allows wait their turn', async () => {
  const { url } = await grpcJsServer({}, { options: { 'grpc.max_concurrent_streams': 2 } });
  const client = new GrpcClient(CATALOGUE, { endpoint: url });
  const calls = Array.from({ length: 20 }, () => client.request('Restock', [{ name: 'x'.repeat(300_000) }]));

  expect((await Promise.all(calls)).map(({ value }) => value)).toEqual(Array(20).fill({ count: 1 }));
});

test('no connection sees so many cancellations that its server would end it', async () => {
  const { url, sessions } = await rawServer((stream) => {
    stream.respond({ 'content-type': 'application/grpc' });
    stream.write(framed());
  });
  const client = new GrpcClient(CATALOGUE, { endpoint: url });
  for (let count = 0; count < 120; count++)
    for await (const price of client.stream('Watch')) if (price) break;

  expect(sessions).toHaveLength(2);
});

test('streams that have ended or were left keep no process alive', async () => {
  const program = `(async () => {
    const client = new (require('choreo-rehearsal').GrpcClient)('${CATALOGUE}', { endpoint: '${(await grpcJsServer()).url}' });
    const offers = async function* () { yield { cents: 1 }; await new Promise(() => {}); };
    for await (const price of client.with({ timeout: 60000 }).stream('Haggle', offers())) break;
    for await (const price of client.stream('Watch', { id: 1 })) console.log(price.value.cents);
  })()`;
  const { stdout } = await promisify(execFile)(process.execPath, ['-e', program], { timeout: 15_000 });

  expect(stdout).toBe('1\n');
});
