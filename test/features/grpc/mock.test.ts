import { gunzipSync, gzipSync, inflateSync } from 'node:zlib';
import { credentials } from '@grpc/grpc-js';
import { Broker, GrpcClient, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { issue } from '../transport/certificates';
import {
  Caller,
  CATALOGUE,
  countAll,
  framed,
  raiseEach,
  rawCall,
  SERVICE,
  started,
  stub,
  until,
  wait,
} from './mock-callers';

describe('a GrpcMock', () => {
  test('answers all four kinds of call, and records each as a request, its frames and a reply', async () => {
    const { mock, caller } = await started();
    mock.returnFor('GetProduct', stub().whenReceive({ id: 7 }).replyWith({ id: 7, name: 'milk' }));
    mock.returnFor('Watch', stub().replyWithStream({ cents: 1 }, { cents: 2 }));
    mock.returnFor('Restock', stub().replyWith({ count: 2 }));
    mock.returnFor('Haggle', stub().replyWithStream(raiseEach));

    expect(await caller.call('GetProduct', { id: 7 })).toMatchObject({
      code: 'OK',
      replies: [{ name: 'milk' }],
    });
    expect(await caller.call('Watch')).toMatchObject({ code: 'OK', replies: [{ cents: 1 }, { cents: 2 }] });
    expect(await caller.call('Restock', [{ id: 1 }, { id: 2 }])).toMatchObject({
      code: 'OK',
      replies: [{ count: 2 }],
    });
    expect(await caller.call('Haggle', [{ cents: 5 }])).toMatchObject({
      code: 'OK',
      replies: [{ cents: 6 }],
    });

    const product = (id: number): unknown => expect.objectContaining({ id });
    expect(mock.trace.messages.map(({ kind, operation, body }) => [kind, operation, body?.value])).toEqual([
      ['request', 'Catalogue/GetProduct', { id: 7 }],
      ['response', 'Catalogue/GetProduct', product(7)],
      ['request', 'Catalogue/Watch', { id: 0 }],
      ['event', 'Catalogue/Watch', { cents: 1 }],
      ['event', 'Catalogue/Watch', { cents: 2 }],
      ['response', 'Catalogue/Watch', undefined],
      ['request', 'Catalogue/Restock', undefined],
      ['event', 'Catalogue/Restock', product(1)],
      ['event', 'Catalogue/Restock', product(2)],
      ['response', 'Catalogue/Restock', { count: 2 }],
      ['request', 'Catalogue/Haggle', undefined],
      ['event', 'Catalogue/Haggle', { cents: 5 }],
      ['event', 'Catalogue/Haggle', { cents: 6 }],
      ['response', 'Catalogue/Haggle', undefined],
    ]);
    expect(mock.url).toBe(`http://127.0.0.1:${mock.port}`);
    mock.verify();
  });

  test('takes functions, partial values, sequences and times', async () => {
    const { mock, caller } = await started();
    mock.returnFor(
      'GetProduct',
      stub().replyWithSequence({ name: 'first' }, stub().replyWithFault('ABORTED'), { name: 'last' }),
      stub()
        .whenReceive({ id: 1 })
        .replyWith<{ id: number }>(({ value }) => Promise.resolve({ id: value.id + 1 }))
        .times(1),
      stub()
        .whenMessage({ headers: { tenant: 'b' } })
        .replyWithPartial({ name: 'of b' }),
    );

    expect(await caller.call('GetProduct', { id: 1 })).toMatchObject({ replies: [{ id: 2 }] });
    expect(await caller.call('GetProduct', { id: 1 })).toMatchObject({ replies: [{ name: 'first' }] });
    expect(await caller.call('GetProduct')).toMatchObject({ code: 'ABORTED' });
    expect(await caller.call('GetProduct')).toMatchObject({ replies: [{ name: 'last' }] });
    expect(await caller.call('GetProduct', {}, { metadata: { tenant: 'b' } })).toMatchObject({
      replies: [{ name: 'of b' }],
    });
    mock.verify();
  });

  test('sends metadata and trailers, and a failure alone unless it has metadata', async () => {
    const { mock, caller } = await started();
    const missing = () => stub().replyWithFault({ code: 'NOT_FOUND', reason: 'Nothing é 100%' });
    mock.returnFor(
      'GetProduct',
      stub()
        .replyWith({})
        .withHeaders({ Region: 'eu' })
        .withTrailers({ cost: '3', 'key-bin': Buffer.from([0, 255]) }),
      missing().whenReceive({ id: 1 }).withTrailers({ cost: '1' }),
      missing().whenReceive({ id: 2 }).withHeaders({ region: 'us' }),
    );

    expect(await caller.call('GetProduct')).toMatchObject({
      code: 'OK',
      headers: { region: 'eu' },
      trailers: { cost: '3', 'key-bin': Buffer.from([0, 255]) },
    });
    const failure = { code: 'NOT_FOUND', message: 'Nothing é 100%' };
    expect(await caller.call('GetProduct', { id: 1 })).toMatchObject({
      ...failure,
      headers: undefined,
      trailers: { cost: '1' },
    });
    expect(await caller.call('GetProduct', { id: 2 })).toMatchObject({
      ...failure,
      headers: { region: 'us' },
    });
    const reply = mock.trace.messages[3]!;
    expect([reply.failed, reply.status, reply.trailers['grpc-status']]).toEqual([true, 200, '5']);
    expect(reply.body?.value).toEqual({ ...failure, details: [] });
  });

  test('passes on the status, with its details, that a function lets through', async () => {
    const [{ mock, caller }, { mock: behind }] = [await started(), await started()];
    const detail = { '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: 'GONE' };
    behind.returnFor('GetProduct', stub().replyWithFault({ code: 'NOT_FOUND', reason: 'gone', detail }));
    await using client = new GrpcClient(CATALOGUE, { endpoint: behind.url });
    const ask = () => client.request('GetProduct', {});
    mock
      .returnFor('GetProduct', stub().replyWith(ask))
      .returnFor('Watch', stub().replyWithStream({ cents: 1 }, ask));

    const { code, trailers } = await caller.call('GetProduct');
    expect([code, String(trailers['grpc-status-details-bin'])]).toEqual([
      'NOT_FOUND',
      expect.stringContaining('GONE'),
    ]);
    expect(await caller.call('Watch')).toMatchObject({
      code: 'NOT_FOUND',
      message: 'gone',
      replies: [{ cents: 1 }],
    });
    mock.verify();
  });

  test.each(['GetProduct', 'Watch'])(
    'compresses the messages of %s only for a caller that accepts it',
    async (method) => {
      const { mock } = await started();
      const value = method === 'Watch' ? { cents: 9 } : { id: 9 };
      for (const [compress, undo] of [
        ['gzip', gunzipSync],
        ['deflate', inflateSync],
      ] as const) {
        mock.returnFor(method, stub().replyWith(value).with({ compress }));
        const ask = (accepted: string) => {
          const { stream, ended } = rawCall(mock.url, method, {
            'grpc-accept-encoding': accepted,
            'grpc-encoding': 'gzip',
          });
          stream.end(framed(gzipSync(Buffer.from([8, 1])), 1));
          return ended();
        };

        const { head, body } = await ask(`identity, ${compress}`);
        expect([head['grpc-encoding'], body[0], [...undo(body.subarray(5))]]).toEqual([compress, 1, [8, 9]]);
        expect((await ask('identity')).body).toEqual(framed([8, 9]));
      }
      expect(
        mock.trace.messages
          .filter(({ isFromCaller, body }) => body && !isFromCaller)
          .map(({ body }) => body?.value),
      ).toMatchObject([value, value, value, value]);
      mock.verify();
    },
  );

  test.each([
    ['a delay', () => stub().replyWith({}).withDelay(60_000)],
    ['silence', () => stub().neverReply()],
    ['a function', () => stub().replyWith(() => new Promise(() => undefined))],
  ])("gives up %s at the caller's deadline or cancellation", async (what, slow) => {
    const { mock, caller } = await started();
    const followUp = jest.fn();
    mock.returnFor('GetProduct', slow().andThen(followUp));

    const late = rawCall(mock.url, 'GetProduct', { 'grpc-timeout': '30m' });
    late.stream.end(framed([]));
    expect((await late.ended()).status).toBe('4');
    const { stream } = caller.open('GetProduct');
    stream.end({});
    await until(() => mock.trace.length === 2);
    stream.cancel();
    await until(() => mock.trace.messages[1]?.outcome === 'aborted');

    await mock.trace.settled();
    expect(mock.trace.messages.map(({ outcome, note }) => [outcome, note])).toEqual([
      ['aborted', "the caller's deadline passed"],
      ['aborted', 'the caller cancelled the call'],
    ]);
    // Silence is the whole of its reply, so that is followed up.
    expect(followUp).toHaveBeenCalledTimes(what === 'silence' ? 2 : 0);
    mock.verify();
  });

  test('waits out a deadline that is too far off for a timer', async () => {
    const { mock } = await started();
    mock.returnFor('GetProduct', stub().replyWith({}).withDelay(30));
    const { stream, ended } = rawCall(mock.url, 'GetProduct', { 'grpc-timeout': '99999999H' });
    stream.end(framed([]));

    expect((await ended()).status).toBe('0');
  });

  test('drops the connection, and serves the next', async () => {
    const { mock, caller } = await started();
    mock.returnFor('GetProduct', stub().replyWithSequence(stub().dropConnection(), {}));

    expect((await caller.call('GetProduct')).code).toBe('UNAVAILABLE');
    expect((await new Caller(mock.port).call('GetProduct')).code).toBe('OK');
    expect(mock.trace.messages[0]?.outcome).toBe('failed');
  });

  test('follows a reply up, and a stream after its last frame', async () => {
    await using broker = await new Broker().start();
    const { mock, caller } = await started({ broker });
    const seen: number[] = [];
    mock.returnFor('GetProduct', stub().replyWith({}).andPublish('looked', { at: 'it' }));
    mock.returnFor(
      'Watch',
      stub()
        .replyWithStream({}, stub().replyWith({}).withDelay(20))
        .andThen(() => seen.push(mock.trace.length)),
    );

    await caller.call('GetProduct');
    await caller.call('Watch');
    await mock.trace.settled();

    expect(broker.trace.messages.map(({ body }) => body?.value)).toEqual([{ at: 'it' }]);
    expect(seen).toEqual([6]);
  });

  test('has patterns on a status checked against the contract', async () => {
    const { mock, caller } = await started();
    const detail = { '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: 'GONE' };
    mock.returnFor('GetProduct', stub().replyWithFault('NOT_FOUND', detail));
    await caller.call('GetProduct');
    const lacks = (pattern: object) => () =>
      expect(mock).not.toHaveMessage({ operation: 'GetProduct', ...pattern });

    expect(mock).toHaveMessage({
      operation: 'GetProduct',
      trailers: { 'grpc-status': '5' },
      body: { details: [detail] },
    });
    expect(lacks({ trailers: { 'grpc-status': 'ABORTED' } })).toThrow("body: { code: 'NOT_FOUND' }");
    expect(lacks({ failed: true, body: { details: [{ ...detail, raeson: 'x' }] } })).toThrow('raeson');
  });

  test('serves TLS', async () => {
    const authority = issue('authority');
    const { mock } = await started({ tls: issue('catalogue', authority), fallback: 'sample' });
    const trust = credentials.createSsl(Buffer.from(authority.cert), null, null, {
      checkServerIdentity: () => undefined,
    });
    const caller = new Caller(mock.port, SERVICE, trust, { 'grpc.ssl_target_name_override': 'localhost' });

    expect(mock.url).toBe(`https://127.0.0.1:${mock.port}`);
    expect((await caller.call('GetProduct')).code).toBe('OK');
  });

  test('shares a trace with a client, in which each message is once', async () => {
    const trace = new Trace();
    const { mock } = await started({ trace });
    mock.returnFor('Restock', stub().replyWith(countAll));
    await using client = new GrpcClient(CATALOGUE, { endpoint: mock.url, trace });

    expect((await client.request('Restock', [{ id: 1 }, { id: 2 }])).value).toEqual({ count: 2 });
    await trace.settled();
    expect(trace.messages.map(({ kind }) => kind)).toEqual(['request', 'event', 'event', 'response']);
  });

  test('keeps a delayed call in flight, and answers it', async () => {
    const { mock, caller } = await started();
    mock.returnFor('Restock', stub().replyWith({ count: 1 }).withDelay(300));
    const { stream, ended } = caller.open('Restock');
    stream.end({});
    await until(() => mock.trace.length === 2);
    await wait(50);

    await mock.trace.settled();
    expect(mock.trace.length).toBe(3);
    expect((await ended).replies).toEqual([{ count: 1 }]);
  });
});
