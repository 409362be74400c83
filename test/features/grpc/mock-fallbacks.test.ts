import { readFileSync, writeFileSync } from 'node:fs';
import * as grpc from '@grpc/grpc-js';
import { loadSync, type ServiceDefinition } from '@grpc/proto-loader';
import { Interceptor, type Trace } from 'choreo-rehearsal';
import { afterTest, Caller, countAll, fileNamed, SERVICE, started, stub, until } from './mock-callers';

interface Fields {
  readonly id: number;
  readonly cents: number;
}

function metadata(name: string, value: string): grpc.Metadata {
  const fields = new grpc.Metadata();
  fields.set(name, value);
  return fields;
}

/** A grpc-js server. Product 0 is missing, the watch of product 1 never ends, and that of product 2 fails. */
async function realCatalogue(): Promise<{ url: string; cancelled: () => boolean; server: grpc.Server }> {
  const server = new grpc.Server();
  let [isCancelled, served] = [false, 0];
  server.addService(SERVICE, {
    GetProduct(call: grpc.ServerUnaryCall<Fields, object>, done: grpc.sendUnaryData<object>) {
      const { id = 0 } = call.request;
      if (id === 0)
        return done({ code: grpc.status.NOT_FOUND, details: 'none', metadata: metadata('cost', '0') });
      call.sendMetadata(metadata('tenant', String(call.metadata.get('tenant')[0])));
      done(null, { id, name: `answer ${++served}` }, metadata('cost', '1'));
    },
    Watch(call: grpc.ServerWritableStream<Fields, object>) {
      call.sendMetadata(metadata('region', 'eu'));
      for (const cents of [1, 2]) call.write({ cents });
      if (call.request.id === 1) call.on('cancelled', () => (isCancelled = true));
      else if (call.request.id === 2) call.emit('error', { code: grpc.status.DATA_LOSS, details: 'lost' });
      else call.end(metadata('cost', '2'));
    },
    Restock(call: grpc.ServerReadableStream<Fields, object>, done: grpc.sendUnaryData<object>) {
      let count = 0;
      call.on('data', ({ id }: Fields) => (count += id)).on('end', () => done(null, { count }));
    },
    Haggle(call: grpc.ServerDuplexStream<Fields, object>) {
      call.on('data', ({ cents }: Fields) => call.write({ cents: cents * 2 })).on('end', () => call.end());
    },
  });
  const port = await new Promise<number>((resolve) =>
    server.bindAsync('127.0.0.1:0', grpc.ServerCredentials.createInsecure(), (_error, bound) =>
      resolve(bound),
    ),
  );
  afterTest(() => server.forceShutdown());
  return { url: `http://127.0.0.1:${port}`, cancelled: () => isCancelled, server };
}

const ids = (...all: number[]) => all.map((id) => ({ id }));

async function haggle(caller: Caller, ...offers: number[]): Promise<unknown[]> {
  const { stream, next, ended } = caller.open('Haggle');
  for (const cents of offers) {
    stream.write({ cents });
    await Promise.race([next(), ended]);
  }
  stream.end();
  const { code, replies } = await ended;
  return [code, ...replies];
}

/** What the real catalogue does, and so whatever stands in for it. */
async function expectCatalogue(caller: Caller): Promise<void> {
  const ask = () => caller.call('GetProduct', { id: 7 }, { metadata: { tenant: 'a' } });
  expect(await ask()).toMatchObject({
    replies: [{ name: 'answer 1' }],
    headers: { tenant: 'a' },
    trailers: { cost: '1' },
  });
  expect(await ask()).toMatchObject({ replies: [{ name: 'answer 2' }] });
  expect(await caller.call('GetProduct')).toMatchObject({
    code: 'NOT_FOUND',
    message: 'none',
    headers: undefined,
    trailers: { cost: '0' },
  });
  const replies = [{ cents: 1 }, { cents: 2 }];
  expect(await caller.call('Watch')).toMatchObject({
    code: 'OK',
    replies,
    headers: { region: 'eu' },
    trailers: { cost: '2' },
  });
  expect(await caller.call('Watch', { id: 2 })).toMatchObject({
    code: 'DATA_LOSS',
    message: 'lost',
    replies,
  });
  const endless = caller.open('Watch');
  endless.stream.end({ id: 1 });
  await until(() => endless.replies.length === 2);
  expect((await caller.call('Restock', ids(1, 2))).replies).toEqual([{ count: 3 }]);
  expect((await caller.call('Restock', ids(1, 2, 4))).replies).toEqual([{ count: 7 }]);
  expect((await caller.call('Restock', ids(1, 5))).replies).toEqual([{ count: 6 }]);
  expect(await haggle(caller, 1, 2)).toEqual(['OK', { cents: 2 }, { cents: 4 }]);
  expect(await haggle(caller, 1, 3, 4)).toEqual(['OK', { cents: 2 }, { cents: 6 }, { cents: 8 }]);
  endless.stream.cancel();
  expect((await endless.ended).code).toBe('CANCELLED');
}

async function recorded(): Promise<Trace> {
  const { mock, caller } = await started({ fallback: { passTo: (await realCatalogue()).url } });
  await expectCatalogue(caller);
  return mock.trace;
}

async function saved(trace: Trace): Promise<string> {
  const file = fileNamed('trace.jsonl');
  await trace.save(file);
  return file;
}

describe("a GrpcMock's fallback", () => {
  test('samples all four kinds of call, and answers each frame of a stream that goes both ways', async () => {
    const { mock, caller } = await started({ fallback: 'sample' });
    const counts = [];
    for (const [method, sent] of [
      ['GetProduct', 1],
      ['Watch', 1],
      ['Restock', 3],
      ['Haggle', 3],
    ] as const) {
      const { code, replies } = await caller.call(
        method,
        Array.from({ length: sent }, () => ({})),
      );
      counts.push([code, replies.length]);
    }
    expect(counts).toEqual([
      ['OK', 1],
      ['OK', 1],
      ['OK', 1],
      ['OK', 3],
    ]);
    mock.verify();
  });

  test('passes all four kinds on, with their metadata, statuses and cancellation', async () => {
    const real = await realCatalogue();
    const { mock, caller } = await started({ fallback: { passTo: real.url } });

    await expectCatalogue(caller);
    await until(real.cancelled);
    expect(mock.trace.messages.flatMap(({ violations }) => violations)).toEqual([]);
    mock.verify();
  });

  test('says UNAVAILABLE when the real service has gone', async () => {
    const real = await realCatalogue();
    const { mock, caller } = await started({ fallback: { passTo: real.url } });
    real.server.forceShutdown();

    expect((await caller.call('GetProduct')).code).toBe('UNAVAILABLE');
    expect((await caller.open('Haggle').ended).code).toBe('UNAVAILABLE');
    expect(() => mock.verify()).toThrow(`could not pass #1 Catalogue/GetProduct to ${real.url}`);
  });

  test.each(['a live trace', 'a file'])('replays all four kinds from %s', async (source) => {
    const trace = await recorded();
    const { mock, caller } = await started({
      fallback: { replay: source === 'a file' ? await saved(trace) : trace },
    });

    await expectCatalogue(caller);
    expect((await caller.call('Restock', ids(1, 5))).replies).toEqual([{ count: 6 }]);
    expect(await haggle(caller, 1, 2)).toEqual(['OK', { cents: 2 }, { cents: 4 }]);
    mock.verify();
  });

  test('replays no stream whose frames were never recorded, but for the fields to ignore', async () => {
    const replay = await recorded();
    const { mock, caller } = await started({ fallback: { replay } });

    expect(await caller.call('Restock', ids(1, 9))).toMatchObject({
      code: 'UNIMPLEMENTED',
      message: expect.stringMatching(/frame 2 differs.*9/s) as unknown,
    });
    expect((await caller.call('Restock', ids(1))).message).toContain('ended after 1 frames');
    expect((await caller.call('Restock', ids(1, 5, 1))).message).toContain('this one sent more');
    expect(await haggle(caller, 1, 9)).toEqual(['UNIMPLEMENTED', { cents: 2 }]);
    expect(() => mock.verify()).toThrow('has no recording of #1 Catalogue/Restock');

    const lenient = (await started({ fallback: { replay, ignore: ['id'] } })).caller;
    for (const count of [3, 6, 6])
      expect((await lenient.call('Restock', ids(8, 9))).replies).toEqual([{ count }]);
  });

  test('replays frames from a file that hides their secrets', async () => {
    const proto = fileNamed('gate.proto');
    writeFileSync(
      proto,
      'syntax = "proto3"; service Gate { rpc Enter(stream Key) returns (stream Key); } message Key { string user = 1; string password = 2; }',
    );
    const service = loadSync(proto).Gate as ServiceDefinition;
    const { mock } = await started({}, proto);
    mock.returnFor(
      'Enter',
      stub().replyWithStream(async (...given) => void (await countAll(...given)), {
        user: 'ana',
        password: 'the-new-secret',
      }),
    );
    await new Caller(mock.port, service).call('Enter', { user: 'ana', password: 'the-old-secret' });
    const file = await saved(mock.trace);
    const { mock: again } = await started({ fallback: { replay: file } }, proto);

    expect(readFileSync(file, 'utf8')).not.toContain('-secret');
    expect(
      await new Caller(again.port, service).call('Enter', { user: 'ana', password: 'another' }),
    ).toMatchObject({
      code: 'OK',
      replies: [{ user: 'ana', password: expect.not.stringContaining('redacted') as unknown }],
    });
  });
});

test('a saved trace has no bytes of gRPC messages that no contract describes', async () => {
  const { mock } = await started({ fallback: 'sample' });
  await using interceptor = await new Interceptor().intercept().to(mock.url);
  const product = { name: 'a-password-by-no-name' };
  await new Caller(interceptor.port).call('Restock', product);
  await new Caller(interceptor.port).call('Restock', [product, product]);
  await interceptor.trace.settled();

  expect(interceptor.trace.messages.filter(({ raw }) => raw.includes(product.name))).not.toEqual([]);
  const text = readFileSync(await saved(interceptor.trace), 'utf8');
  const decoded = text.match(/[\w+/]{20,}/g)?.map((run) => Buffer.from(run, 'base64').toString('latin1'));
  expect([text, ...(decoded ?? [])].join()).not.toContain(product.name);
});
