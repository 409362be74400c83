import { writeFileSync } from 'node:fs';
import {
  countAll,
  fileNamed,
  framed,
  raiseEach,
  rawCall,
  started,
  stub,
  until,
  whenStill,
} from './mock-callers';

const SHELF = `syntax = "proto3";
service Shelf { rpc List(Receipt) returns (stream Product); rpc Fill(stream Product) returns (Receipt); }
message Product { string name = 2; }
message Receipt { int32 count = 1; }`;

describe("a GrpcMock's streams", () => {
  test('take values, delays, generators and a last status', async () => {
    const { mock, caller } = await started();
    const ending = stub().replyWithFault({ code: 'DATA_LOSS', reason: 'lost' }).withTrailers({ at: '4' });
    function* more() {
      yield { cents: 3 };
      yield { cents: 4 };
    }
    const entries = [{ cents: 1 }, stub().replyWith({ cents: 2 }).withDelay(10), more, ending];
    mock.returnFor(
      'Watch',
      stub()
        .replyWithStream(...entries)
        .withHeaders({ region: 'eu' })
        .withTrailers({ cost: '1' }),
    );

    expect(await caller.call('Watch')).toMatchObject({
      ...{ code: 'DATA_LOSS', message: 'lost', headers: { region: 'eu' }, trailers: { at: '4', cost: '1' } },
      replies: [1, 2, 3, 4].map((cents) => ({ cents })),
    });
    const reply = mock.trace.messages.at(-1)!;
    expect([reply.kind, reply.failed, reply.headers.region, reply.trailers.at]).toEqual([
      'response',
      true,
      'eu',
      '4',
    ]);
    mock.verify();
  });

  test('may be one frame, none, or a status alone', async () => {
    const { mock, caller } = await started();
    const failing = stub().replyWithStream(stub().replyWithFault('ABORTED'));
    mock.returnFor('Watch', stub().replyWithSequence({ cents: 1 }, stub().replyWithStream(), failing));

    expect(await caller.call('Watch')).toMatchObject({ code: 'OK', replies: [{ cents: 1 }] });
    expect(await caller.call('Watch')).toMatchObject({ code: 'OK', replies: [] });
    expect(await caller.call('Watch')).toMatchObject({ code: 'ABORTED', headers: undefined });
  });

  test('answer each frame as it comes, and are not in flight in between', async () => {
    const { mock, caller } = await started();
    mock.returnFor('Haggle', stub().replyWithStream(raiseEach));
    const { stream, next, ended } = caller.open('Haggle');

    for (const cents of [1, 5]) {
      stream.write({ cents });
      expect(await next()).toEqual({ cents: cents + 1 });
    }
    await mock.trace.settled({ timeout: 2000 });
    expect(mock.trace.messages.map(({ kind }) => kind)).toEqual([
      'request',
      'event',
      'event',
      'event',
      'event',
    ]);
    stream.end();
    expect((await ended).code).toBe('OK');
  });

  test('answer a stream of requests when it has ended, but fail it at once', async () => {
    const { mock, caller } = await started();
    mock.returnFor(
      'Restock',
      stub().replyWithSequence({ count: 9 }, countAll, stub().replyWithFault('ABORTED')),
    );

    const first = caller.open('Restock');
    first.stream.write({});
    await until(() => mock.trace.length === 2);
    await mock.trace.settled();
    expect(mock.trace.length).toBe(2);
    first.stream.end();
    expect((await first.ended).replies).toEqual([{ count: 9 }]);
    expect((await caller.call('Restock', [{}, {}, {}])).replies).toEqual([{ count: 3 }]);
    expect((await caller.open('Restock').ended).code).toBe('ABORTED');
  });

  test('do not take a stream that grpc-js cancels for a whole one', async () => {
    const { mock, caller } = await started();
    const followUp = jest.fn();
    mock.returnFor('Restock', stub().replyWith(countAll).andThen(followUp));
    const { stream } = caller.open('Restock');
    stream.write({});
    await until(() => mock.trace.length === 2);

    stream.cancel();
    await until(() => mock.trace.length > 2 || mock.trace.messages[0]?.outcome === 'aborted');
    await mock.trace.settled();
    expect(mock.trace.messages.map(({ kind }) => kind)).toEqual(['request', 'event']);
    expect(followUp).not.toHaveBeenCalled();
  });

  test('stop their source when the caller cancels', async () => {
    const { mock, caller } = await started();
    let isStopped = false;
    function* endless() {
      try {
        for (;;) yield stub().replyWith({}).withDelay(1);
      } finally {
        isStopped = true;
      }
    }
    mock.returnFor('Watch', stub().replyWithStream(endless));
    const { stream, next } = caller.open('Watch');
    stream.end({});
    await next();

    stream.cancel();
    await until(() => isStopped);
    expect(mock.trace.messages[0]).toMatchObject({
      outcome: 'aborted',
      note: 'the caller cancelled the call',
    });
    expect(mock.trace.messages.filter(({ kind }) => kind === 'response')).toEqual([]);
    mock.verify();
  });

  test.each(['reset', 'stop'] as const)('end with UNAVAILABLE at a %s', async (ending) => {
    const { mock, caller } = await started();
    mock.returnFor('Watch', stub().replyWithStream({}).keepOpen()).returnFor('Restock', stub().replyWith({}));
    const [watch, restock] = [caller.open('Watch'), caller.open('Restock')];
    watch.stream.end({});
    await until(() => mock.trace.length === 3);

    await mock[ending]();
    const told = { code: 'UNAVAILABLE', message: 'The catalogue mock was reset or stopped.' };
    expect([await watch.ended, await restock.ended]).toMatchObject([told, told]);
  });

  test('end with INTERNAL where a function fails or breaks the contract', async () => {
    const { mock, caller } = await started();
    mock.returnFor(
      'Watch',
      stub().replyWithStream({ cents: 1 }, () => ({ cents: 'many' })),
    );

    expect(await caller.call('Watch')).toMatchObject({ code: 'INTERNAL', replies: [{ cents: 1 }] });
    expect(() => mock.verify()).toThrow(/failed on #1 Catalogue\/Watch.*cents/s);
  });

  test('send their frames before they drop the connection', async () => {
    const { mock, caller } = await started();
    mock.returnFor('Watch', stub().replyWithStream({ cents: 1 }, stub().dropConnection()));

    expect(await caller.call('Watch')).toMatchObject({ code: 'UNAVAILABLE', replies: [{ cents: 1 }] });
  });

  describe.each(['itself', 'passTo'])(
    'hold back what the other end has no room for, in a mock that serves %s',
    (way) => {
      const open = async () => {
        const shelf = fileNamed('shelf.proto');
        writeFileSync(shelf, SHELF);
        const { mock } = await started({}, shelf);
        const front =
          way === 'passTo' ? (await started({ fallback: { passTo: mock.url } }, shelf)).mock : mock;
        return { mock, url: front.url };
      };

      test('replies', async () => {
        const { mock, url } = await open();
        const total = 400;
        let made = 0;
        function* products() {
          while (made < total) yield { name: String(++made).padEnd(16_384) };
        }
        mock.returnFor('List', stub().replyWithStream(products));
        const { stream, ended } = rawCall(url, '/Shelf/List');
        stream.end(framed([]));

        await until(() => made > 0);
        expect(await whenStill(() => made)).toBeLessThan(total / 2);
        expect(await ended()).toMatchObject({ status: '0', body: { length: total * (16_384 + 9) } });
      });

      test('requests', async () => {
        const { mock, url } = await open();
        const total = 400;
        let begin = (): void => undefined;
        const gate = new Promise<void>((resolve) => (begin = resolve));
        mock.returnFor(
          'Fill',
          stub().replyWith((...given) => gate.then(() => countAll(...given))),
        );
        const { stream, ended } = rawCall(url, '/Shelf/Fill');
        const product = framed(Buffer.concat([Buffer.from([18, 0x80, 0x80, 1]), Buffer.alloc(16_384, 'a')]));
        for (let count = 0; count < total; count++) stream.write(product);
        stream.end();

        await until(() => mock.trace.length > 1);
        expect(await whenStill(() => mock.trace.length)).toBeLessThan(total / 2);
        begin();
        expect((await ended()).body).toEqual(framed([8, 0x90, 3]));
      });
    },
  );
});
