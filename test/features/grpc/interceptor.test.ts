import net from 'node:net';
import * as grpc from '@grpc/grpc-js';
import type { Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { issue } from '../transport/certificates';
import { listen } from '../transport/wire';
import {
  before,
  catalogue,
  clientOf,
  GOT,
  METHODS,
  outline,
  run,
  SENT,
  start,
  until,
} from './interceptor-peers';

const [UP, DOWN] = ['frame of shop', 'frame of catalogue'];
const OUTLINES = {
  GetProduct: ['request', 'response'],
  Watch: ['request', DOWN, DOWN, DOWN, 'response'],
  Restock: ['request', UP, UP, UP, 'response'],
};

const authority = issue('authority');
const { key, cert } = issue('server', authority);

const bodiesOf = (trace: Trace, from: string) =>
  trace.messages.filter((one) => one.from === from && one.body).map(({ body }) => body!.value);

describe.each([true, false])('with a contract: %s', (contract) => {
  async function setUp(overrides = {}) {
    const service = await catalogue(overrides);
    const interceptor = await before(service.url, { contract });
    return { ...service, interceptor, trace: interceptor.trace, client: clientOf(interceptor.url) };
  }

  test.each(METHODS)('%s is one request, its frames and one reply', async (method) => {
    const { client, trace, seen } = await setUp();

    expect(await run(client, method)).toMatchObject({ code: 'OK', got: GOT[method] });

    expect(seen).toEqual([method, ...SENT[method]]);
    if (method !== 'Haggle') expect(outline(trace)).toEqual(OUTLINES[method]);
    const bytes = (messages) => messages.map(() => expect.any(Buffer));
    expect(bodiesOf(trace, 'shop')).toMatchObject(contract ? SENT[method] : bytes(SENT[method]));
    expect(bodiesOf(trace, 'catalogue')).toMatchObject(contract ? GOT[method] : bytes(GOT[method]));
    expect(trace.messages.at(-1)).toMatchObject({
      failed: false,
      status: 200,
      trailers: { 'grpc-status': '0' },
    });
    for (const message of trace.messages)
      expect(message).toMatchObject({
        operation: `Catalogue/${method}`,
        outcome: 'delivered',
        violations: [],
      });
    await trace.settled({ quietFor: 5 });
  });

  test('each frame of a conversation is recorded before it is answered, and an idle one is settled', async () => {
    const { client, trace, interceptor } = await setUp();
    const { call, next, ended } = start(client, 'Haggle');

    for (const cents of [1, 2]) await (call.write({ cents }), next());
    expect(outline(trace)).toEqual(['request', UP, DOWN, UP, DOWN]);
    expect(trace.messages[0]?.body).toBeUndefined();
    await trace.settled({ quietFor: 5 });

    interceptor.reset();
    await (call.write({ cents: 3 }), next());
    expect(outline(trace)).toEqual([UP, DOWN]);
    call.end();
    expect((await ended).code).toBe('OK');
  });

  test('a stream with one message so far has it as a frame', async () => {
    const { client, trace } = await setUp({ Watch: (call) => call.write({ cents: 1 }) });

    await start(client, 'Watch', { id: 1 }).next();
    expect(outline(trace)).toEqual(['request', DOWN]);
    start(client, 'Restock').call.write({ id: 1 });
    await until(() => trace.length === 4);

    expect(outline(trace)).toEqual(['request', DOWN, 'request', UP]);
    await trace.settled({ quietFor: 5 });
  });

  test('a call is in flight again once its caller has finished and waits for the one reply', async () => {
    let answer;
    const { client, trace } = await setUp({
      Restock: (call, reply) => call.on('end', () => (answer = () => reply(null, { count: 3 }))),
    });
    const ended = run(client, 'Restock');
    await until(() => answer);

    await expect(trace.settled({ quietFor: 1, timeout: 30 })).rejects.toThrow('Restock');
    answer();
    await ended;
    await trace.settled({ quietFor: 5 });
  });

  test.each(['GetProduct', 'Watch'])('a status of %s other than OK is a failed reply', async (method) => {
    const { client, trace } = await setUp();

    const { code, details } = await run(client, method, [{ id: 404 }]);

    expect(code).toBe('NOT_FOUND');
    expect(trace).toHaveMessage({
      kind: 'fault',
      body: { code, message: details },
      trailers: { 'grpc-status': '5' },
    });
  });

  test.each(METHODS)(
    '%s is aborted when it is cancelled or timed out, and the service hears',
    async (method) => {
      let [calls, cancelled] = [0, 0];
      const { client, trace } = await setUp({
        [method]: (call) => (calls++, call.on('cancelled', () => cancelled++)),
      });
      const { call } = start(client, method, { id: 1 });
      await until(() => calls === 1);

      call.cancel();
      const late = await run(client, method, undefined, { deadline: Date.now() + 150 });

      expect(late.code).toBe('DEADLINE_EXCEEDED');
      await until(() => cancelled === calls);
      await until(() => trace.filter({ kind: 'request', outcome: 'aborted' }).length === 2);
      expect(trace.messages.flatMap(({ violations }) => violations)).toEqual([]);
    },
  );

  test.each(METHODS)('%s is UNAVAILABLE if the target is down', async (method) => {
    const { client, trace, server } = await setUp();
    server.forceShutdown();

    expect(await run(client, method)).toMatchObject({
      code: 'UNAVAILABLE',
      details: expect.stringContaining('could not pass'),
    });
    expect(trace.messages).toMatchObject([{ outcome: 'failed', operation: `Catalogue/${method}` }]);
  });

  test.each(METHODS)('%s is recorded once by two interceptors of one trace', async (method) => {
    const { trace, interceptor } = await setUp();
    const outer = await before(interceptor.url, { contract, trace });

    expect((await run(clientOf(outer.url), method)).got).toEqual(GOT[method]);

    expect(bodiesOf(trace, 'shop')).toHaveLength(SENT[method].length);
    expect(bodiesOf(trace, 'catalogue')).toHaveLength(GOT[method].length);
    expect(outline(trace).filter((kind) => !kind.startsWith('frame'))).toEqual(['request', 'response']);
  });
});

test.each([
  [true, false],
  [false, true],
  [true, true],
])('with TLS to the caller: %s, and to the service: %s', async (isFrontSecure, isBackSecure) => {
  const pair = { private_key: Buffer.from(key), cert_chain: Buffer.from(cert) };
  const { url } = await catalogue(
    {},
    isBackSecure ? grpc.ServerCredentials.createSsl(null, [pair]) : undefined,
  );
  const interceptor = await before(isBackSecure ? url.replace('http', 'https') : url, {
    tls: isFrontSecure ? { key, cert } : undefined,
    targetTls: { ca: authority.cert },
  });
  const trusting = grpc.credentials.createSsl(Buffer.from(authority.cert), null, null, {
    checkServerIdentity: () => undefined,
  });
  const client = clientOf(
    interceptor.url,
    { 'grpc.ssl_target_name_override': 'localhost' },
    isFrontSecure ? trusting : undefined,
  );

  for (const method of METHODS)
    expect(await run(client, method)).toMatchObject({ code: 'OK', got: GOT[method] });
});

test.each(['destroy', 'resetAndDestroy'] as const)(
  "each call is UNAVAILABLE when the service's socket gets %s",
  async (how) => {
    const { url, seen } = await catalogue({ GetProduct: () => undefined });
    const sockets: net.Socket[] = [];
    const wire = net.createServer((socket) => {
      const service = net.connect(Number(new URL(url).port), '127.0.0.1').on('error', () => undefined);
      sockets.push(socket.on('close', () => service.destroy()));
      socket.pipe(service).pipe(socket);
    });
    const { trace, url: front } = await before(await listen(wire));
    const client = clientOf(front);
    const calls = METHODS.map((method) => start(client, method, { id: 99 }));
    await until(() => METHODS.every((method) => seen.includes(method)) && calls[1]?.got.length === 3);

    for (const socket of sockets) socket[how]();

    for (const { ended } of calls) expect((await ended).code).toBe('UNAVAILABLE');
    await trace.settled({ quietFor: 5 });
    expect(trace).toHaveMessage({ kind: 'request', outcome: 'failed' }, 4);
    expect(trace).not.toHaveMessage({ kind: 'response' });
  },
);
