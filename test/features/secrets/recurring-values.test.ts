import { Item, MockResponse, RSClient, RSMock, Trace, type TraceOptions } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { MILK, StoreRig } from '../../support/store-rig';
import { allShown, saved, shownBody } from './shown';

const rig = new StoreRig();
const SECRET = 'hush-7Qx9';

/** A mock that echoes whatever is posted to it, and a client of it. */
async function echo(options?: TraceOptions): Promise<{ trace: Trace; client: RSClient }> {
  const trace = new Trace(options);
  const mock = await rig.stopping(new RSMock('echo', undefined, { trace })).start();
  mock.returnFor(
    'POST /',
    new MockResponse().replyWith(({ value }: Item) => value),
  );
  return { trace, client: new RSClient({ endpoint: mock.url }) };
}

test('a value is hidden in earlier and later messages, in paths, in headers and in keys', async () => {
  const { trace, client } = await echo();
  await client.post('/', { note: `use ${SECRET}!` });
  await client.get(`/reset/${SECRET}`, { query: { q: SECRET }, headers: { 'x-ref': SECRET } });
  await client.post('/', { resetToken: SECRET });
  await client.post('/', { sessions: { [SECRET]: 1 } });

  const shown = await allShown(trace);
  expect(shown).not.toContain('hush');
  expect(shown).toContain('use [redacted]!');
  expect(shown).toContain('/reset/[redacted]');
  expect(trace).toHaveMessage({ body: { note: `use ${SECRET}!` } });
});

const AWKWARD = 'hush "a/b"&<é> 1+1%';
test.each([
  encodeURIComponent(AWKWARD),
  encodeURIComponent(encodeURIComponent(AWKWARD)),
  new URLSearchParams({ a: AWKWARD }).toString(),
  JSON.stringify(AWKWARD),
  JSON.stringify(JSON.stringify(AWKWARD)),
  'hush \\"a\\/b\\"\\u0026\\u003c\\u00e9\\u003e 1+1%',
  'hush &quot;a/b&quot;&amp;&lt;&#233;&gt; 1+1%',
])('and where it is written %s', (note) => {
  expect(JSON.stringify(shownBody({ password: AWKWARD, note }))).not.toContain('hush');
});

test.each([
  [{ authorization: 'Bearer hushHush' }, 'hushHush'],
  [{ authorization: `Basic ${btoa(`ana:${SECRET}`)}` }, SECRET],
  [{ cookie: `theme=dark; sid=${SECRET}` }, SECRET],
  [{ 'set-cookie': `s=${SECRET}; Path=/` }, SECRET],
  [{ location: `http://app/cb#id_token=${SECRET}` }, SECRET],
  [{ 'x-otp': '482913' }, '482913'],
])('the secret within %j is known', (headers, value) => {
  const trace = Trace.from([{ body: { note: `got ${value} then` } }, { headers }]);
  expect(String(trace.messages[0])).toContain('got [redacted] then');
});

test.each([
  [{ cvv: '123' }, { total: 123, note: 'order 123' }],
  [{ pin: 100000 }, { total: 100000 }],
  [{ otp: '482913' }, { id: '14829135', share: 0.482913 }],
  [{ password: { hint: 'Minimum 8 characters' } }, { title: 'Minimum 8 characters' }],
  [{ password: 'password' }, { note: 'wrong password' }],
  [{ password: 'orders' }, { link: '/orders/1' }],
  [{ password: 'customer' }, { customer: 'customers' }],
  [{ authorization: 'approved' }, { status: 'approved' }],
  [{ credentials: { username: 'ana.silva1', since: '2024-01-02' } }, { by: 'ana.silva1', on: '2024-01-02' }],
  [{ cookie: 'cartId=c-20240001; lang=en-US' }, { cart: 'c-20240001', lang: 'en-US' }],
])('%j leaves %j alone', (given, others) => {
  expect(shownBody({ given, others })).toMatchObject({ others });
});

test('stored XML stays whole though a password is the name of an element', async () => {
  const mock = await rig.mock({ fallback: 'sample' });
  await rig.client(mock).request('order', 'Ana', MILK, { number: '1', password: 'customer' });
  const { loaded } = await saved(mock.trace);
  expect(loaded.messages[0]?.body?.getChild('customer').getContent()).toBe('Ana');
});

test('binary data is stored as it came, unless it holds a secret', async () => {
  const { trace, client } = await echo();
  const noise = Buffer.from('\xff\x00pin=\x01\xfe', 'latin1');
  await client.post('/a', noise);
  await client.post('/a', Buffer.concat([noise, Buffer.from(SECRET)]), { headers: { 'x-api-key': SECRET } });
  const [plain, secret] = (await saved(trace)).loaded.filter({ kind: 'request' });
  expect(plain?.raw).toEqual(noise);
  expect(secret?.raw.includes(SECRET)).toBe(false);
  expect(secret?.body?.value).toBe('[redacted]');
});

test('a value is still known after a reset, in a selection, a snapshot and a copy', async () => {
  const { trace, client } = await echo();
  await client.post('/', { password: SECRET });
  trace.reset();
  await client.post('/', { note: SECRET });
  for (const other of [Trace.from(trace), trace.snapshot(), trace.filter({ kind: 'response' }), trace])
    expect(await allShown(other)).not.toContain('hush');
});

test('a value is still known after a reset that let many megabytes go', async () => {
  const { trace, client } = await echo();
  await client.post('/', { token: SECRET });
  for (let count = 0; count < 9; count++) await client.post('/', { text: 'a'.repeat(1_000_000) });
  trace.reset();
  await client.get(`/download/${SECRET}`);
  expect(await allShown(trace)).not.toContain('hush');
});

test('a value is still known after so many resets that its message was let go', async () => {
  const { trace, client } = await echo();
  await client.post('/', { token: SECRET });
  for (let count = 0; count < 200; count++) {
    trace.reset();
    trace.recorder.record({ kind: 'event', operation: 'tick' });
  }
  await client.get(`/download/${SECRET}`);
  expect(await allShown(trace)).not.toContain('hush');
});

test('a path that is named late hides what was printed before', () => {
  const trace = Trace.from([{ body: { email: 'ana@example.com' } }, { body: { to: 'ana@example.com' } }]);
  expect(String(trace)).toContain('ana@');
  expect(String(trace.redact('email'))).not.toContain('ana@');
});

test("one trace's secrets are nothing to another", () => {
  expect(shownBody({ password: SECRET, note: SECRET })).toMatchObject({ note: '[redacted]' });
  expect(shownBody({ note: SECRET })).toEqual({ note: SECRET });
});

test('an item of no trace knows its own', () => {
  const item = Item.fromValue({ password: SECRET, inner: { note: SECRET } });
  expect(`${String(item)} ${String(item.getChild('inner'))}`).not.toContain('hush');
});

test('each of 5,000 tokens is hidden where it recurs', async () => {
  const messages = Array.from({ length: 5000 }, (_, n) => ({
    body: { token: `hush-token-${n}x`, note: `after hush-token-${(n + 7) % 5000}x` },
  }));
  expect((await saved(Trace.from(messages))).text).not.toContain('hush');
});

describe('a conversation that is named by a secret', () => {
  test.each([
    ['ana@example.com', 'bob@example.com'],
    ['a1', 'b2'],
  ])('stays apart from the others, as %s from %s', async (one, other) => {
    const { trace, client } = await echo({ redact: ['email'], correlate: 'email' });
    for (const email of [one, other, one]) await client.post('/', { email });

    const { loaded } = await saved(trace);
    expect(loaded.conversations().map(({ length }) => length)).toEqual([4, 2]);
    for (const { conversation } of loaded) expect(conversation).toMatch(/^\[redacted\]-[\da-f]{16}$/);
    expect((await saved(loaded)).loaded.conversations()).toHaveLength(2);
    expect(trace.messages[0]?.conversation).toBe(one);
  });

  test('while another keeps its name', async () => {
    const trace = Trace.from([{ body: { order: 'o-1', password: SECRET } }], { correlate: 'order' });
    expect((await saved(trace)).loaded.messages[0]?.conversation).toBe('o-1');
  });
});
