import { once } from 'node:events';
import { gzipSync } from 'node:zlib';
import { LimitError, loadContract } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { envelope, send, type Canned } from '../../support/soap-rig';
import { connectTo, failureOf, postHead, priceReply, priceRequest, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();
const limits = { maxBodyBytes: 20_000, maxDepth: 20 };
const padded = (text: string): string => text + ' '.repeat(limits.maxBodyBytes);
const nested = (depth: number): string => envelope(`${'<a>'.repeat(depth)}${'</a>'.repeat(depth)}`);

const PAST_A_LIMIT: [string, Canned][] = [
  ['larger than 20000 bytes. Raise limits.maxBodyBytes', { body: padded(priceReply()) }],
  [
    'after decompression. Raise limits.maxBodyBytes',
    { headers: { 'content-encoding': 'gzip' }, body: gzipSync(padded('') + ' ') },
  ],
  ['limits.maxDepth', { body: nested(20) }],
];

test.each(PAST_A_LIMIT)('a client refuses a reply: %s', async (words, reply) => {
  const error = await failureOf(rig.client(await rig.partner(reply), { limits }).request('getPrice', 'milk'));
  expect(error).toBeInstanceOf(LimitError);
  expect(error.message).toContain(words);
});

test.each(PAST_A_LIMIT)('so does the reader of a contract: %s', async (words, reply) => {
  await expect(loadContract((await rig.partner(reply)).url, { limits })).rejects.toThrow(words);
});

test.each(PAST_A_LIMIT)(
  'a mock refuses a request, and keeps serving: %s',
  async (words, { body, headers }) => {
    const mock = await rig.mock({ limits, fallback: 'sample' });
    expect((await send(mock.url, body, headers)).text).toContain(words);
    expect(() => mock.verify()).toThrow(words);
    expect((await send(mock.url, priceRequest())).status).toBe(200);
  },
);

test.each([
  ['announced', 'Content-Length: 999999999', ''],
  ['chunked', 'Transfer-Encoding: chunked', `ffffff\r\n${padded(' ')}`],
])('the refusal of an %s body comes before its end', async (_, header, start) => {
  const mock = await rig.mock({ limits });
  for (const { url } of [mock, await rig.interceptor({ url: mock.url }, { limits })]) {
    const socket = await connectTo(url);
    socket.write(postHead(url, header) + start);
    expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 413/);
    socket.destroy();
  }
  expect(mock).toHaveMessage({ outcome: 'rejected' }, 2);
});

test.each(['streaming', 'with a fault in wait'])(
  'an interceptor says so of a reply too large to keep, %s',
  async (mode) => {
    const interceptor = await rig.interceptor(await rig.partner({ body: padded(priceReply()) }), { limits });
    if (mode !== 'streaming') interceptor.on({ kind: 'fault' }).drop();
    const { text } = await send(interceptor.url, priceRequest());
    expect(text).toBe(padded(priceReply()));
    expect(interceptor.trace.messages[1]?.note).toContain('limits.maxBodyBytes');
  },
);

test('by default, very deep nesting is refused and does not exhaust the stack', async () => {
  expect((await send((await rig.mock()).url, nested(50_000))).text).toContain('limits.maxDepth');
});
