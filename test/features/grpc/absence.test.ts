import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:http2';
import path from 'node:path';
import { inspect } from 'node:util';
import * as grpc from '@grpc/grpc-js';
import { exploreFaults, GrpcClient, GrpcMock, Interceptor, never, RSMock, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { useFolder } from '../report/reported-run';
import { before, CATALOGUE, catalogue, clientOf, run, start } from './interceptor-peers';

const folder = useFolder();
const failing = (code: string) => ({ failed: true, body: { code } });
const NO_REPLY = 'got no reply, and so a status of their own';

function negating(subject: { trace: Trace }, pattern: object): () => void {
  return () => expect(subject).not.toHaveMessage(pattern);
}

describe('a status that the caller makes up cannot be ruled out', () => {
  test('when the service is down', async () => {
    const { url, server } = await catalogue();
    const interceptor = await before(url);
    server.forceShutdown();

    expect(await run(clientOf(interceptor.url), 'GetProduct')).toMatchObject({ code: 'UNAVAILABLE' });
    for (const pattern of [{ kind: 'fault' }, failing('UNAVAILABLE'), { trailers: { 'grpc-status': '14' } }])
      expect(negating(interceptor, pattern)).toThrow(NO_REPLY);
    await expect(async () => expect(interceptor).toSatisfyRule(never({ kind: 'fault' }))).rejects.toThrow(
      NO_REPLY,
    );
    expect(interceptor).not.toHaveMessage(failing('NOT_FOUND'));
    expect(interceptor).not.toHaveMessage({ kind: 'fault', operation: 'Watch' });
    expect(interceptor).not.toHaveMessage({ kind: 'fault', outcome: 'delivered' });
  });

  test('when its deadline has passed', async () => {
    const interceptor = await before((await catalogue({ GetProduct: () => undefined })).url);
    const client = clientOf(interceptor.url);
    await run(client, 'Watch');
    await run(client, 'GetProduct', undefined, { deadline: Date.now() + 300 });
    await interceptor.trace.settled();

    for (const pattern of [{ kind: 'fault' }, failing('DEADLINE_EXCEEDED')])
      expect(negating(interceptor, pattern)).toThrow(/DEADLINE_EXCEEDED/);
  });

  test('by its name, when it has cancelled or a fault has lost the reply', async () => {
    const interceptor = await before((await catalogue()).url);
    const client = clientOf(interceptor.url);
    interceptor.on({ operation: 'GetProduct' }).dropReply();
    await run(client, 'GetProduct');
    const watch = start(client, 'Watch', { id: 99 });
    await watch.next();
    watch.call.cancel();
    await interceptor.trace.waitFor({ operation: 'Watch', kind: 'request', outcome: 'aborted' });
    await interceptor.trace.settled();

    expect(interceptor).not.toHaveMessage({ kind: 'fault' });
    expect(negating(interceptor, failing('UNAVAILABLE'))).toThrow(NO_REPLY);
    expect(negating(interceptor, failing('CANCELLED'))).toThrow(NO_REPLY);
  });
});

test.each([true, false])('a failure is not missed by its wording; contract: %s', async (contract) => {
  const trace = new Trace();
  await using mail = await new RSMock('mail', undefined, { trace }).start();
  const interceptor = await before((await catalogue()).url, { trace, contract });
  await run(clientOf(interceptor.url), 'GetProduct', [{ id: 404 }]);
  await trace.settled();

  for (const pattern of [
    { body: { code: 'NOT_FOUND' } },
    { kind: 'fault', body: { code: 5 } },
    { kind: 'fault', body: { code: 'not_found' } },
    { kind: 'fault', body: { code: 'NOTFOUND' } },
    { kind: 'fault', body: { reason: /no such/ } },
    { trailers: { 'grpc-status': 5 } },
    { trailers: { 'grpc-status': 'NOT_FOUND' } },
    { headers: { 'grpc-status': '5' } },
  ])
    expect(negating(interceptor, pattern)).toThrow(/No message can match.*NOT_FOUND/s);
  expect(negating(interceptor, { operation: 'POST /shop.Catalogue/GetProduct' })).toThrow(
    'operation: "Catalogue/GetProduct"',
  );
  expect(mail).not.toHaveMessage(failing('ABORTED'));
});

test('binary metadata matches as the bytes that were sent', async () => {
  await using mock = await new GrpcMock('catalogue', CATALOGUE, { fallback: 'sample' }).start();
  const metadata = new grpc.Metadata();
  metadata.set('origin-bin', Buffer.from([1, 2, 3, 4]));
  await new Promise((done) => clientOf(mock.url).GetProduct({}, metadata, done));

  expect(mock).toHaveMessage({ headers: { 'origin-bin': Buffer.from([1, 2, 3, 4]) } });
  for (const text of ['AQIDBA', 'AQIDBA==']) expect(mock).toHaveMessage({ headers: { 'origin-bin': text } });
  expect(mock).not.toHaveMessage({ headers: { 'origin-bin': Buffer.from([1, 2, 3]) } });
});

describe('a service whose name is in lower case', () => {
  const proto = path.join(folder, 'stock.proto');

  async function stock(): Promise<GrpcMock> {
    writeFileSync(
      proto,
      'syntax = "proto3"; message Level { string sku = 1; } service stock { rpc get(Level) returns (Level); }',
    );
    return await new GrpcMock('stock', proto, { fallback: 'sample' }).start();
  }

  test('is explored with UNAVAILABLE', async () => {
    await using mock = await stock();
    const interceptor = await before(mock);
    await using client = new GrpcClient(proto, { endpoint: interceptor.url });

    const { counterexample } = await exploreFaults({
      observe: interceptor,
      scenario: () => client.request('get'),
      invariant: ({ error }) => error === undefined,
      faults: ['fail'],
      settle: { quietFor: 0 },
    });
    expect(counterexample?.trace).toHaveMessage(failing('UNAVAILABLE'));
  });

  test('with no contract, has bytes that are neither ruled out nor printed', async () => {
    await using mock = await stock();
    await using interceptor = await new Interceptor().intercept().to(mock.url);
    await using client = new GrpcClient(proto, { endpoint: interceptor.url });
    await client.request('get', { sku: 'hidden-value' });

    expect(negating(interceptor, { operation: 'get', body: { sku: 'hidden-value' } })).toThrow(
      'have no fields',
    );
    const [request] = interceptor.trace.messages;
    expect(String(request)).toMatch(/stock\/get <14 bytes>$/);
    expect(inspect(request)).toContain("body: '<14 bytes>'");
    expect(() => expect(interceptor).toHaveMessage({ body: { sku: 'tea' } })).toThrow(
      /received "<14 bytes>"/,
    );
  });
});

test('a request is recorded with its message', async () => {
  const interceptor = await before((await catalogue()).url);
  const client = clientOf(interceptor.url);
  const bodies = [];
  for (const id of [1, 2, 3, 4, 5]) {
    interceptor.reset();
    const seen = interceptor.trace.waitFor({ operation: 'GetProduct' }).then(({ body }) => body?.value);
    await run(client, 'GetProduct', [{ id }]);
    bodies.push(await seen);
  }

  // A stall of this process may still part one message from its head.
  expect(bodies.filter(Boolean).length).toBeGreaterThanOrEqual(3);
});

test('a request whose message is still to come breaks no contract', async () => {
  const interceptor = await before((await catalogue()).url);
  const session = connect(interceptor.url);
  const head = {
    ':method': 'POST',
    ':path': '/shop.Catalogue/GetProduct',
    'content-type': 'application/grpc',
  };
  const call = session.request({ ...head, te: 'trailers' }).resume();

  const request = await interceptor.trace.waitFor({ operation: 'GetProduct' });
  expect(request.violations).toEqual([]);
  await once(call.end(Buffer.from([0, 0, 0, 0, 3, 8, 7, 255])), 'close');
  session.close();
  expect(request.violations).not.toEqual([]);
});

test.each([
  ['GetProduct', { operation: 'GetProduct' }, 'id'],
  ['Watch', { stream: {} }, 'cents'],
])(
  'an alteration of %s to another type does not arrive as a valid default',
  async (method, pattern, field) => {
    const interceptor = await before((await catalogue()).url);
    interceptor.on(pattern).alter(field, 'many');

    await run(clientOf(interceptor.url), method);

    const { violations } = await interceptor.trace.waitFor({ injected: ['alter'] });
    expect(violations).not.toEqual([]);
  },
);
