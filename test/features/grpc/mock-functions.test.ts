import { GrpcClient, GrpcError, type GrpcCode, type StreamFunction } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { afterTest, CATALOGUE, framed, rawCall, started, stub, until } from './mock-callers';

/** A function that reads the caller's stream, and what came of each loop. */
function reader(before?: () => Promise<void>): { read: StreamFunction; ends: unknown[] } {
  const ends: unknown[] = [];
  const read: StreamFunction = async (_request, _message, received) => {
    await before?.();
    const all = [];
    try {
      for await (const frame of received) all.push(frame);
    } catch (error) {
      ends.push((error as GrpcError).code);
      throw error;
    }
    ends.push(all.length);
    return {};
  };
  return { read, ends };
}

describe("a GrpcError that a stub's function makes", () => {
  test('becomes the status, also after frames', async () => {
    const { mock, caller } = await started();
    const details = [{ '@type': 'shop.Price', cents: 5 }];
    const refuse = (): never => {
      throw new GrpcError('NOT_FOUND', 'No such product.', details);
    };
    mock.returnFor('GetProduct', stub().replyWith(refuse));
    mock.returnFor('Watch', stub().replyWithStream({ cents: 1 }, refuse));

    const status = { code: 'NOT_FOUND', message: 'No such product.' };
    expect(await caller.call('GetProduct')).toMatchObject(status);
    expect(await caller.call('Watch')).toMatchObject({ ...status, replies: [{ cents: 1 }] });
    expect(mock).toHaveMessage({ kind: 'fault', body: { details: [{ cents: 5 }] } }, 2);
    mock.verify();
  });

  test('needs the name of a failure, and hides secrets', () => {
    expect(new GrpcError('ABORTED').message).toBe('The call failed with ABORTED.');
    expect(new GrpcError('ABORTED', 'No.', [{ password: 'k7Qx92mB' }]).message).not.toContain('k7Qx92mB');
    expect(() => new GrpcError('NOTFOUND' as GrpcCode)).toThrow('Did you mean "NOT_FOUND"?');
    expect(() => new GrpcError('OK')).toThrow('No gRPC call fails with "OK"');
  });
});

describe("a loop over the caller's frames", () => {
  test.each(['Restock', 'Haggle'])('of %s throws if the caller cancels', async (method) => {
    const { mock, caller } = await started();
    const { read, ends } = reader();
    mock.returnFor(method, method === 'Haggle' ? stub().replyWithStream(read) : stub().replyWith(read));
    const { stream } = caller.open(method);
    stream.write({});
    await until(() => mock.trace.length === 2);

    stream.cancel();
    await until(() => ends.length > 0);
    expect(ends).toEqual(['CANCELLED']);
    mock.verify();
  });

  test('throws if the deadline passes, or a frame cannot be read', async () => {
    const { mock } = await started();
    const { read, ends } = reader();
    mock.returnFor('Restock', stub().replyWith(read));

    await rawCall(mock.url, 'Restock', { 'grpc-timeout': '20m' }).ended();
    const cut = rawCall(mock.url, 'Restock');
    cut.stream.end(Buffer.concat([framed([]), framed([8], 0, 2)]));
    await cut.ended();

    await until(() => ends.length === 2);
    expect(ends).toEqual(['DEADLINE_EXCEEDED', 'INTERNAL']);
  });

  test('throws if it begins after a caller that has left', async () => {
    const { mock, caller } = await started();
    const { read, ends } = reader(() => until(() => mock.trace.messages[0]?.outcome === 'aborted'));
    mock.returnFor('Restock', stub().replyWith(read));
    const { stream } = caller.open('Restock');
    stream.end({});
    await until(() => mock.trace.length === 2);

    stream.cancel();
    await until(() => ends.length > 0);
    expect(ends).toEqual(['CANCELLED']);
  });
});

test("a stream's function that fails after its caller has left fails verify()", async () => {
  const { mock, caller } = await started();
  let hasFailed = false;
  async function failLate(): Promise<void> {
    await until(() => mock.trace.messages[0]?.outcome === 'aborted');
    setImmediate(() => (hasFailed = true));
    throw new Error('The stock was not released.');
  }
  mock.returnFor('Watch', stub().replyWithStream({}, failLate));
  const { stream, next } = caller.open('Watch');
  stream.end({});
  await next();

  stream.cancel();
  await until(() => hasFailed);
  expect(() => mock.verify()).toThrow('The stock was not released.');
});

test.each([
  ['Haggle', stub().replyWithStream({ cents: 1 })],
  ['Restock', stub().replyWithFault('ABORTED')],
])('the frames of %s are recorded and checked though its stub does not wait', async (method, response) => {
  const { mock } = await started();
  mock.returnFor(method, response);
  const client = new GrpcClient(CATALOGUE, { endpoint: mock.url, validate: false });
  afterTest(() => client.close());

  await client.exchange(method, [{}, { id: 'seven', cents: 'many' }]);

  expect(mock).toHaveMessage({ to: 'catalogue', stream: {} }, 2);
  expect(() => mock.verify()).toThrow('got a frame that breaks the contract');
});

test('a stub cannot be chosen by a message that has yet to come', async () => {
  const { mock } = await started();

  for (const response of [stub().whenReceive(() => true), stub().whenMessage({ body: { name: 'tea' } })])
    expect(() => mock.returnFor('Restock', response)).toThrow('is chosen before any message has come');
});
