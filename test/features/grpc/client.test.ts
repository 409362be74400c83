import { constants } from 'node:http2';
import { PassThrough } from 'node:stream';
import * as grpc from '@grpc/grpc-js';
import {
  GrpcClient,
  GrpcError,
  GrpcMock,
  loadContract,
  ValidationError,
  type GrpcClientOptions,
} from 'choreo-rehearsal';
import {
  afterTest,
  answer,
  CATALOGUE,
  deferred,
  framed,
  gather,
  grpcJsServer,
  rawServer,
  type Handlers,
} from './client-peers';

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
    const doomed = client.with({ signal: stop.signal, headers: { hang: 'yes' } }).request('GetProduct');
    const other = client.request('GetProduct');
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

describe('options', () => {
  test('headers are metadata, in which bytes are bytes', async () => {
    const seen = deferred<grpc.Metadata>();
    const client = await clientOf(
      {
        GetProduct({ metadata }, done) {
          seen.resolve(metadata);
          done(null, {}, metadata);
        },
      },
      { auth: { bearer: 'abc' }, headers: { Tenant: 'a' } },
    );
    const reply = await client.with({ headers: { 'key-bin': Buffer.from([0, 255]) } }).exchange('GetProduct');

    expect((await seen.promise).getMap()).toEqual({
      authorization: 'Bearer abc',
      tenant: 'a',
      'key-bin': Buffer.from([0, 255]),
      traceparent: expect.stringMatching(/^00-/),
    });
    expect(reply.trailers).toMatchObject({ tenant: 'a', 'key-bin': 'AP8=' });
  });

  test.each(['gzip', 'deflate'] as const)('%s compresses each message', async (compress) => {
    const client = await clientOf({}, { compress });

    expect((await client.request('GetProduct', { id: 7 })).value).toMatchObject({ id: 7 });
    expect(client.trace.messages[0]?.raw[0]).toBe(1);
    expect(await gather(client.stream('Haggle', [{ cents: 1 }]))).toEqual([{ cents: 2 }]);
  });

  test('the server is told the deadline, and a stream has none unless it is given', async () => {
    const told: unknown[] = [];
    const { url } = await rawServer((stream, headers) => {
      told.push(headers['grpc-timeout']);
      answer(stream, framed());
    });
    const client = new GrpcClient(CATALOGUE, { endpoint: url });
    await client.request('GetProduct');
    await gather(client.stream('Watch'));
    await gather(client.with({ timeout: 9000 }).stream('Watch'));

    expect(told).toEqual(['30000m', undefined, '9000m']);
  });

  test('a deadline that the client notices first has the same code', async () => {
    const client = new GrpcClient(CATALOGUE, {
      endpoint: (await rawServer(() => undefined)).url,
      timeout: 20,
    });
    const expired = { code: 'DEADLINE_EXCEEDED', message: expect.stringContaining('within 20 ms') };

    await expect(client.request('GetProduct')).rejects.toMatchObject({ ...expired, name: 'GrpcError' });
    expect(await gather(client.stream('Watch'))).toMatchObject([{ ...expired, name: 'GrpcError' }]);
    await expect(client.exchange('Watch')).rejects.toMatchObject({ ...expired, name: 'TimeoutError' });
  });

  test('validate: false sends what the contract forbids', async () => {
    const client = await clientOf();

    await expect(client.request('GetProduct', { id: 7, colour: 1 })).rejects.toBeInstanceOf(ValidationError);
    expect(
      (await client.with({ validate: false }).request('GetProduct', { id: 7, colour: 1 })).value,
    ).toMatchObject({ id: 7 });
  });

  test.each([
    [{ endpoint: 'localhost:50051' }, 'write "http://localhost:50051", or "https://localhost:50051" for TLS'],
    [{ endpoint: 'grpc://[::1]:50051' }, 'write "http://[::1]:50051"'],
    [{ endpoint: 'grpcs://localhost' }, 'write "https://localhost".'],
    [{ compress: 'br' }, 'gzip or deflate'],
    [{ http2: false }, 'always travels in HTTP/2'],
    [{ mtom: true }, 'mtom is for SOAP'],
    [{ port: 50051 }, 'A TCP port goes in the endpoint'],
    [{ cookies: true }, 'no cookies'],
  ])('%j is refused', (options, problem) => {
    expect(() => new GrpcClient(CATALOGUE, options as object)).toThrow(problem);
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
