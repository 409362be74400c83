import * as grpc from '@grpc/grpc-js';
import { GrpcClient } from 'choreo-rehearsal';
import { CATALOGUE, grpcJsServer } from './client-peers';

const BRIEF = { duration: 200, warmUp: 0, dropAfter: 60_000 };

test('a status other than OK is an error, counted by its name', async () => {
  const seen: { id: number; hasDeadline: boolean }[] = [];
  const { url } = await grpcJsServer({
    GetProduct(call, done) {
      seen.push({ id: call.request.id, hasDeadline: call.getDeadline() !== Infinity });
      if (call.request.id === 1) done(null, {});
      else done({ code: grpc.status.NOT_FOUND, details: `No product, at try ${seen.length}.` });
    },
  });
  const client = new GrpcClient(CATALOGUE, { endpoint: url, compress: 'gzip' });
  const load = await client.multipleRequest('GetProduct', [{ id: 1 }, { id: 2 }], 100, {
    ...BRIEF,
    cycle: true,
  });
  const failures = seen.filter(({ id }) => id === 2).length;

  expect(failures).toBeGreaterThan(0);
  expect(load).toMatchObject({ succeeded: seen.length - failures, failed: failures });
  expect(load.errors).toEqual([{ message: 'NOT_FOUND', count: failures }]);
  expect(seen.every(({ hasDeadline }) => hasDeadline)).toBe(true);
});

test('a call that streams sends its input, and lasts until its status', async () => {
  const offers: unknown[] = [];
  const { url } = await grpcJsServer({
    Haggle: (call) => void call.on('data', (offer) => offers.push(offer)).on('end', () => call.end()),
  });
  const load = await new GrpcClient(CATALOGUE, { endpoint: url }).multipleRequest(
    'Haggle',
    { cents: 5 },
    100,
    BRIEF,
  );

  expect(load.failed).toBe(0);
  expect(offers).toEqual(Array.from({ length: load.succeeded }, () => ({ cents: 5 })));
});

test.each([
  [{}, { engine: 'k6' }, 'cannot send gRPC'],
  [{}, { okStatuses: [404] }, "okStatuses are HTTP's"],
  [new Set([{}]), {}, 'give one message or an array'],
] as const)('%p with %p is refused', async (input, options, problem) => {
  const client = new GrpcClient(CATALOGUE, { endpoint: (await grpcJsServer()).url });

  await expect(client.multipleRequest('Restock', input, 10, options)).rejects.toThrow(problem);
});
