import { once } from 'node:events';
import { connect } from 'node:net';
import { gzipSync } from 'node:zlib';
import { countAll, framed, rawCall, started, stub, until } from './mock-callers';

const limits = { maxBodyBytes: 1000 };

async function serving(options = {}) {
  const { mock, caller } = await started({ limits, ...options });
  mock.returnFor('GetProduct', stub().replyWith({}).optional());
  mock.returnFor('Restock', stub().replyWith(countAll).optional());
  return { mock, caller };
}

describe.each(['GetProduct', 'Restock'])('a GrpcMock goes on after a message of %s that is', (method) => {
  test.each([
    ['cut', framed([8, 1], 0, 9), {}, '13', /cut off after 2 of 9|ended in the middle/],
    ['cut in its prefix', Buffer.from([0, 0]), {}, '13', /ends before the length|ended in the middle/],
    ['not protobuf', framed([0xff, 0xff, 0xff]), {}, '13', /could not read/],
    ['marked wrongly', framed([8, 1], 7), {}, '13', /byte 0 or 1, not 7/],
    [
      'compressed in an unknown way',
      framed([8, 1], 1),
      { 'grpc-encoding': 'zstd' },
      '12',
      /"zstd" is not supported/,
    ],
    [
      'too large once it is inflated',
      framed(gzipSync(Buffer.alloc(50_000)), 1),
      { 'grpc-encoding': 'gzip' },
      '8',
      /maxBodyBytes/,
    ],
  ])('%s', async (_, bytes, headers, status, complaint) => {
    const { mock, caller } = await serving();
    const { stream, ended } = rawCall(mock.url, method, headers);
    stream.end(bytes);

    expect(await ended()).toMatchObject({ status, message: expect.stringMatching(complaint) as unknown });
    expect(mock.trace.messages.some(({ violations }) => violations.length > 0)).toBe(true);
    expect(() => mock.verify()).toThrow(complaint);
    expect((await caller.call(method)).code).toBe('OK');
  });

  test('too large, by its prefix alone', async () => {
    const { mock, caller } = await serving();
    const { stream, ended } = rawCall(mock.url, method);
    stream.write(framed([], 0, 2 ** 31));

    expect((await ended()).status).toBe('8');
    expect(() => mock.verify()).toThrow('larger than 1000 bytes');
    expect((await caller.call(method)).code).toBe('OK');
  });
});

describe('a GrpcMock', () => {
  test('tells a call with no message from one that was cancelled before it', async () => {
    const { mock, caller } = await serving();
    const { stream } = caller.open('GetProduct');
    await until(() => mock.trace.length === 1);
    stream.cancel();
    await until(() => mock.trace.messages[0]?.outcome !== 'pending');
    expect(mock.trace.messages).toMatchObject([
      { operation: 'Catalogue/GetProduct', outcome: 'aborted', violations: [] },
    ]);
    mock.verify();

    expect((await caller.call('GetProduct', [])).code).toBe('UNIMPLEMENTED');
    expect(() => mock.verify()).toThrow('It has no message');
  });

  test('takes a message of just the limit, and a stream whose total is over it', async () => {
    const { mock, caller } = await serving();
    const full = { name: 'a'.repeat(997) };

    expect((await caller.call('Restock', [full, full, full])).replies).toEqual([{ count: 3 }]);
    const { stream, ended } = rawCall(mock.url, 'GetProduct');
    stream.end(framed(Buffer.alloc(1000, Buffer.from([8, 1]))));
    expect((await ended()).status).toBe('0');
    mock.verify();
  });

  test.each([
    ['report', '0', true],
    ['refuse', '3', true],
    ['allow', '0', false],
  ])('applies invalidRequests: %s to a frame', async (invalidRequests, status, isReported) => {
    const { mock } = await serving({ invalidRequests });
    const { stream, ended } = rawCall(mock.url, 'Restock');
    // Its name is not UTF-8.
    stream.end(framed([18, 1, 0xff]));

    expect((await ended()).status).toBe(status);
    expect(mock.trace.messages[1]?.violations).toMatchObject([{ path: 'name' }]);
    if (isReported) expect(() => mock.verify()).toThrow('got a frame that breaks the contract');
    else mock.verify();
  });

  test('says UNIMPLEMENTED for an unknown method before its caller has ended, and names the nearest stub', async () => {
    const { mock, caller } = await started();
    mock.returnFor('GetProduct', stub().whenReceive({ id: 7 }).optional());

    const unknown = await rawCall(mock.url, 'Hagle').ended();
    expect(unknown).toMatchObject({ status: '12', trailers: undefined });
    expect(unknown.message).toContain('Haggle');
    const { code, message } = await caller.call('GetProduct', { id: 8 });
    expect([code, message]).toEqual(['UNIMPLEMENTED', expect.stringContaining('Nearest stub')]);
    expect((await caller.open('Haggle').ended).code).toBe('UNIMPLEMENTED');
    expect(() => mock.verify()).toThrow(/Hagle.*no stub for.*no stub for/s);
  });

  test("takes the farewell of Go's client for one, and garbage for garbage", async () => {
    const { mock } = await serving();
    const send = async (hex: string): Promise<void> => {
      const socket = connect(mock.port, '127.0.0.1').on('error', () => undefined);
      socket.write(Buffer.concat([Buffer.from('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n'), Buffer.from(hex, 'hex')]));
      await once(socket.resume(), 'close');
    };

    // SETTINGS, and then a GOAWAY that names a stream of the caller's own.
    await send('000000040000000000' + '0000080700000000000000000100000000');
    mock.verify();
    await send('000004080000000000ffffffff');
    expect(() => mock.verify()).toThrow('not valid HTTP/2');
  });

  test('tells callers in other protocols what is wrong', async () => {
    const { mock } = await serving();
    const post = (type: string) =>
      fetch(`${mock.url}/shop.Catalogue/GetProduct`, {
        method: 'POST',
        headers: { 'content-type': type },
        body: new Uint8Array(5),
      });

    const old = await post('application/grpc');
    expect([old.status, await old.text()]).toEqual([505, expect.stringContaining('gRPC needs HTTP/2')]);
    const json = await post('application/json');
    expect([json.status, await json.text()]).toEqual([
      415,
      expect.stringContaining('a POST with application/json'),
    ]);
    const { headers } = await post('application/grpc-web+proto');
    expect([headers.get('grpc-status'), headers.get('grpc-message')]).toEqual([
      '12',
      expect.stringContaining('gRPC-Web'),
    ]);
    expect(() => mock.verify()).toThrow(/HTTP\/1.1.*application\/json.*gRPC-Web/s);
  });
});
