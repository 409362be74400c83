import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import http2, { type ClientHttp2Stream, type ServerHttp2Stream } from 'node:http2';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import 'choreo-rehearsal/jest';
import { connect2, listen } from '../transport/wire';
import { before, outline, until } from './interceptor-peers';

const HEAD = { 'content-type': 'application/grpc' };
const OK = { 'grpc-status': '0' };
/** Any message of the catalogue, with 7 in its first field. */
const SEVEN = Buffer.from([8, 7]);

function framed(payload: Buffer, flag = 0, length = payload.length): Buffer {
  const prefix = Buffer.from([flag, 0, 0, 0, 0]);
  prefix.writeUInt32BE(length, 1);
  return Buffer.concat([prefix, payload]);
}

/** All that one end of a stream hears, once the stream has closed. */
function heard(stream: http2.Http2Stream, head?: string[]) {
  const got = { head, endsWithHead: false, bytes: '', trailers: undefined, code: 0 };
  stream.on('response', (_, flags, raw) => Object.assign(got, { head: raw, endsWithHead: !!(flags & 1) }));
  stream.on('trailers', (_, __, raw) => (got.trailers = raw));
  stream.on('data', (chunk) => (got.bytes += chunk.toString('hex'))).on('error', () => undefined);
  return new Promise<typeof got>((done) => stream.on('close', () => done({ ...got, code: stream.rstCode })));
}

function reply(stream: ServerHttp2Stream, head = {}, trailers: object = OK): ServerHttp2Stream {
  stream.respond({ ...HEAD, ...head }, { waitForTrailers: true, sendDate: false });
  return stream.on('wantTrailers', () => stream.sendTrailers({ ...trailers }));
}

async function serving(handle: (stream: ServerHttp2Stream, raw: string[]) => unknown): Promise<string> {
  const server = http2.createServer();
  return listen(
    server.on('stream', (stream, _, __, raw) =>
      handle(
        stream.on('error', () => undefined),
        raw,
      ),
    ),
  );
}

function call(session: http2.ClientHttp2Session, method: string, headers = {}): ClientHttp2Stream {
  const own = {
    ':method': 'POST',
    ':path': `/shop.Catalogue/${method}`,
    ':authority': 'catalogue',
    te: 'trailers',
  };
  const stream = session.request({ ...own, ...HEAD, ...headers }, { waitForTrailers: true });
  return stream.on('wantTrailers', () => stream.sendTrailers({})).on('error', () => undefined);
}

const GZIP = { 'grpc-encoding': 'gzip' };
const [ONE, PACKED] = [framed(SEVEN), framed(gzipSync(SEVEN), 1)];
const BARE = { endStream: true, sendDate: false };
const afterEnd = (act) => (stream) => stream.on('end', () => act(stream));

/** The method, what the caller does, what the service does, and the caller's own metadata. */
const SCENES: Record<string, [string, (stream) => unknown, (stream) => unknown, object?]> = {
  'metadata and trailers': [
    'GetProduct',
    (stream) => stream.end(ONE),
    afterEnd((stream) => reply(stream, { 'x-a': ['1', '2'] }, { ...OK, 'x-sum-bin': 'AAE' }).end(ONE)),
    { 'grpc-timeout': '9S', 'x-b': ['1', '2'], 'x-key-bin': '/w' },
  ],
  'a status in the head': [
    'Watch',
    (stream) => stream.end(ONE),
    afterEnd((stream) => stream.respond({ ...HEAD, 'grpc-status': '5', 'grpc-message': 'th%C3%A9' }, BARE)),
  ],
  'a head that the caller waits for': [
    'Restock',
    (stream) => stream.on('response', () => stream.end(Buffer.concat([ONE, ONE]))),
    (stream) => reply(stream).on('end', () => stream.end(ONE)),
  ],
  'a half-close after which replies go on': [
    'Haggle',
    (stream) => stream.end(),
    afterEnd((stream) => reply(stream).end(Buffer.concat([ONE, ONE]))),
  ],
  'compression of some messages': [
    'Haggle',
    (stream) => stream.end(Buffer.concat([PACKED, ONE, PACKED])),
    afterEnd((stream) => reply(stream, GZIP).end(Buffer.concat([ONE, PACKED]))),
    GZIP,
  ],
  'a status while the caller still sends': [
    'Restock',
    (stream) => stream.write(ONE),
    (stream) =>
      stream.once('data', () => (stream.respond({ ...HEAD, 'grpc-status': '7' }, BARE), stream.close())),
  ],
  ...Object.fromEntries(
    [2, 8, 11].flatMap((code) => [
      [
        `a caller's RST_STREAM ${code}`,
        [
          'Haggle',
          (stream) => stream.once('data', () => stream.close(code)).write(ONE),
          (stream) => stream.once('data', () => reply(stream).write(ONE)),
        ],
      ],
      [
        `a service's RST_STREAM ${code}`,
        [
          'Haggle',
          (stream) => stream.once('data', () => stream.write(ONE)),
          (stream) =>
            reply(stream)
              .once('data', () => stream.close(code))
              .write(ONE),
        ],
      ],
    ]),
  ),
  'a refused stream': ['GetProduct', (stream) => stream.end(ONE), afterEnd((stream) => stream.close(7))],
  "a proxy's error page": [
    'Watch',
    (stream) => stream.end(ONE),
    afterEnd(
      (stream) => (stream.respond({ ':status': 503 }, { sendDate: false }), stream.end('<h1>Down</h1>')),
    ),
  ],
  'a method that the contract lacks': [
    'Other',
    (stream) => stream.end(Buffer.concat([ONE, ONE])),
    afterEnd((stream) => reply(stream).end(Buffer.concat([ONE, ONE]))),
  ],
};

describe.each([true, false])('with a contract: %s', (contract) => {
  test.each(Object.keys(SCENES))('both ends see the same as directly of %s', async (name) => {
    const [method, ask, answer, metadata] = SCENES[name]!;
    let served;
    const url = await serving((stream, raw) => ((served = heard(stream, raw)), answer(stream)));
    const interceptor = await before(url, { contract });
    const play = async (address: string) => {
      const stream = call(connect2(address), method, metadata);
      const caller = heard(stream);
      ask(stream);
      return { caller: await caller, service: await served };
    };

    const direct = await play(url);

    expect(await play(interceptor.url)).toEqual(direct);
    await interceptor.trace.settled({ quietFor: 1 });
  });

  test('messages that come a byte at a time are each recorded', async () => {
    const interceptor = await before(await serving((stream) => stream.pipe(reply(stream))), { contract });
    const stream = call(connect2(interceptor.url), 'Haggle');
    const got = heard(stream);
    const bytes = Buffer.concat([ONE, framed(Buffer.alloc(0)), ONE]);

    for (const byte of bytes) await new Promise((done) => stream.write(Buffer.from([byte]), done));
    stream.end();

    expect((await got).bytes).toBe(bytes.toString('hex'));
    for (const from of ['shop', 'catalogue']) {
      const frames = interceptor.trace.filter({ stream: {}, from }).messages;
      expect(frames.map(({ raw }) => raw.toString('hex'))).toEqual(['0807', '', '0807']);
    }
  });

  test('a caller that does not read holds the service up', async () => {
    const large = framed(Buffer.alloc(60_000));
    let sent = 0;
    const url = await serving(async (stream) => {
      reply(stream.resume());
      for (; sent < 200; sent++) if (!stream.write(large)) await once(stream, 'drain');
      stream.end();
    });
    const { trace, url: front } = await before(url, { contract });
    const stream = call(connect2(front), 'Watch').end(ONE);
    await until(() => trace.length > 1);
    await trace.settled();

    expect(sent).toBeLessThan(50);
    await once(stream.resume(), 'close');
    expect(trace.length).toBe(202);
  });

  test("a service's GOAWAY reaches the caller, whose open call goes on", async () => {
    const url = await serving((stream) => (stream.pipe(reply(stream)), stream.session!.close()));
    const interceptor = await before(url, { contract });
    const session = connect2(interceptor.url);
    const stream = call(session, 'Haggle');
    const got = heard(stream);

    expect((await once(session, 'goaway'))[0]).toBe(0);
    stream.end(ONE);

    expect(await got).toMatchObject({ bytes: ONE.toString('hex'), trailers: ['grpc-status', '0'], code: 0 });
  });

  test('a secret is not stored, in whatever form its message travels', async () => {
    const secret = 'hunter2-very-secret';
    const product = Buffer.concat([Buffer.from([0x12, secret.length]), Buffer.from(secret)]);
    const packed = framed(gzipSync(product), 1);
    const damaged = framed(gzipSync(product).subarray(0, -4), 1);
    const interceptor = await before(await serving((stream) => stream.pipe(reply(stream, GZIP))), {
      contract,
    });
    const session = connect2(interceptor.url);
    for (const method of ['Restock', 'Other'])
      for (const messages of [
        [framed(product)],
        [packed],
        [packed, framed(product)],
        [packed.subarray(0, -4)],
        [damaged, damaged],
      ])
        await heard(
          call(session, method, { ...GZIP, authorization: `Bearer ${secret}` }).end(Buffer.concat(messages)),
        );
    const folder = mkdtempSync(path.join(tmpdir(), 'rehearsal-'));

    await interceptor.trace.save(path.join(folder, 'trace.json'));

    const text = readFileSync(path.join(folder, 'trace.json'), 'utf8');
    rmSync(folder, { recursive: true });
    const stored = [...text.matchAll(/"([\w+/]{12,}=*)"/g)].map(([, base64]) =>
      Buffer.from(base64!, 'base64'),
    );
    expect(text).toContain('Catalogue/Restock');
    expect(text).not.toContain(secret);
    expect(
      stored.filter((bytes) => bytes.includes(secret) || bytes.includes(packed.subarray(15, 30))),
    ).toEqual([]);
  });
});

describe.each([
  ['Haggle', 'event'],
  ['GetProduct', 'request'],
])('a bad message of %s', (method, kind) => {
  test.each([
    ['is cut', framed(SEVEN, 0, 9), /middle|cut off/],
    ['is too large', framed(Buffer.alloc(200_000)), /maxBodyBytes/],
    ['is too large once unpacked', framed(gzipSync(Buffer.alloc(5000)), 1), /maxBodyBytes/],
    ['is not of its type', framed(Buffer.from([0x0a, 0x7f])), /./],
    ['is not what its flag says', framed(SEVEN, 1), /gzip/],
  ])('that %s passes as it came, and is a violation', async (_, bytes, complaint) => {
    const url = await serving((stream) => stream.pipe(reply(stream, GZIP)));
    const { trace, url: front } = await before(url, { limits: { maxBodyBytes: 1000 } });

    const got = await heard(call(connect2(front), method, GZIP).end(bytes));

    expect(got).toMatchObject({ bytes: bytes.toString('hex'), trailers: ['grpc-status', '0'] });
    const bad = trace.messages.filter(({ violations }) => violations.length > 0);
    expect(bad.map(({ from }) => from).sort()).toEqual(['catalogue', 'shop']);
    expect(bad.find(({ from }) => from === 'shop')?.kind).toBe(kind);
    for (const { violations } of bad) expect(violations[0]?.message).toMatch(complaint);
  });
});

test('with no contract, what follows a message that is too large is still recorded', async () => {
  const url = await serving((stream) => stream.pipe(reply(stream)));
  const { trace, url: front } = await before(url, { contract: false, limits: { maxBodyBytes: 1000 } });
  const bytes = Buffer.concat([framed(Buffer.alloc(200_000)), ONE]);

  expect((await heard(call(connect2(front), 'Haggle').end(bytes))).bytes).toBe(bytes.toString('hex'));

  for (const from of ['shop', 'catalogue'])
    expect(trace.filter({ stream: {}, from }).messages.map(({ raw }) => raw.length)).toEqual([1000, 2]);
});

test('a caller that cancels in the middle of a message breaks no contract', async () => {
  let hasArrived = false;
  const { trace, url } = await before(
    await serving((stream) => stream.on('data', () => (hasArrived = true))),
  );
  const session = connect2(url);

  for (const method of ['GetProduct', 'Restock']) {
    hasArrived = false;
    const stream = call(session, method);
    stream.write(framed(SEVEN, 0, 9));
    await until(() => hasArrived);
    stream.close(8);
  }

  await trace.settled();
  expect(trace.messages).toMatchObject([0, 1].map(() => ({ outcome: 'aborted', violations: [] })));
});

test('a service that dies in a stream is a failed call with no reply', async () => {
  const url = await serving((stream) =>
    reply(stream)
      .once('data', () => stream.session!.destroy())
      .write(ONE),
  );
  const { trace, url: front } = await before(url);
  const stream = call(connect2(front), 'Haggle');

  await heard(stream.once('data', () => stream.write(ONE)));

  await until(() => trace.messages[0]?.outcome === 'failed');
  expect(outline(trace)).toEqual(['request', 'frame of catalogue', 'frame of shop']);
});

test.each(['GetProduct', 'Watch'])('an altered message of %s stays compressed', async (method) => {
  const interceptor = await before(await serving((stream) => reply(stream.resume(), GZIP).end(PACKED)));
  if (method === 'Watch') interceptor.on({ stream: {} }).alter('cents', 9);
  else interceptor.on({ kind: 'response' }).alter('id', 9);

  const bytes = Buffer.from((await heard(call(connect2(interceptor.url), method).end(ONE))).bytes, 'hex');

  expect([bytes[0], ...gunzipSync(bytes.subarray(5))]).toEqual([1, 8, 9]);
});
