import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { Item, MockResponse, Trace, type ClientOptions } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { envelope, send } from '../../support/soap-rig';
import { failureOf, MILK, sendRaw, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();
const card = { number: 'hush-4111', password: 'hush&<word>' };

/** Everything that a trace prints and saves, with the saved bytes decoded. */
async function allShown(trace: Trace): Promise<string> {
  const file = rig.files({ 'trace.jsonl': '' });
  await trace.save(file);
  const loaded = (await Trace.load(file)).messages.map(({ raw }) => raw.toString().replaceAll('\0', ''));
  const printed = [trace, ...trace, ...trace.messages.map(({ body }) => body)].map(
    (shown) => `${String(shown)} ${inspect(shown)} ${JSON.stringify(shown)}`,
  );
  return [readFileSync(file, 'utf8'), ...loaded, ...printed].join('\n');
}

test.each<[string, ClientOptions]>([
  ['plain', {}],
  ['compressed', { compress: 'gzip' }],
  ['MTOM', { mtom: true }],
  ['WS-Security', { security: { usernameToken: { username: 'ana', password: 'hush-token' } } }],
])('secrets are hidden in a %s call, but not from the test', async (_, options) => {
  const mock = await rig.mock({ fallback: 'sample', trace: new Trace({ redact: ['card.number'] }) });
  mock.returnFor('order', new MockResponse().withHeaders({ 'set-cookie': 'id=hush-set' }));
  const headers = { cookie: 'id=hush-cookie', 'x-api-key': 'hush-key' };
  const client = rig.client(
    { url: `${mock.url}?token=hush-query` },
    { ...options, headers, auth: { bearer: 'hush' } },
  );
  await client.request('order', 'Ana', MILK, card);
  expect(mock.trace).toHaveMessage({ body: { card }, headers: { authorization: 'Bearer hush' } });
  const shown = await allShown(mock.trace);
  expect(shown).not.toContain('hush');
  expect(shown).toContain('>Ana<');
  expect(shown).not.toContain('"base64"');
});

test.each([
  ['UTF-16', Buffer.from(`\ufeff${envelope('<x><password>hush</password></x>')}`, 'utf16le')],
  ['CDATA', envelope('<x><a:Password xmlns:a="a"><![CDATA[</a:Password>hush]]></a:Password></x>')],
  ['an attribute', envelope("<x pwd='hush'/>")],
  ['escaped XML', envelope('<x>&lt;password&gt;hush&lt;/password&gt;</x>')],
  ['XML that is cut off', '<x><password>hush'],
  ['JSON', '{"user":{"client_secret":["hush",{"a":"hush"}]}}'],
  ['JSON in a JSON string', JSON.stringify({ payload: JSON.stringify({ password: 'hush' }) })],
  ['a form', 'user=ana&password=hush'],
])('and in %s that the contract does not know', async (_, body) => {
  const mock = await rig.mock();
  await send(mock.url, body);
  expect((await allShown(mock.trace)) + (await failureOf(() => mock.verify())).message).not.toContain('hush');
});

test('and in bytes that are not HTTP', async () => {
  const mock = await rig.mock();
  await sendRaw(
    mock.url,
    'POST /store?token=hush HTTP/1.1\r\nAuthorization: Basic hush\r\nCookie: a=hush\r\nno colon\r\n\r\n',
  );
  expect(mock.trace).toHaveMessage({ outcome: 'rejected' });
  expect(await allShown(mock.trace)).not.toContain('hush');
});

test('and in failures, on both sides of a diff', async () => {
  const mock = await rig.mock({ trace: new Trace().redact('card.number') });
  const other = { card: { number: 'hush-2', password: 'hush-3' } };
  mock.returnFor('order', new MockResponse().whenReceive(other));
  const client = rig.client(mock, { trace: mock.trace });
  const failures = [
    await failureOf(client.request('order', 'Ana', MILK, card)),
    await failureOf(client.request('order', 'Ana', MILK, { number: ['hush'], password: ['hush'] })),
    await failureOf(() => mock.verify()),
    await failureOf(() => expect(mock).toHaveMessage({ body: other })),
    await failureOf(() => expect(mock).not.toHaveMessage({ body: { card } })),
    await failureOf(() => expect(mock.trace.messages[0]).toMatchItem(other)),
    await failureOf(() => expect(mock.trace.messages[0]?.body?.getChild('card')).toMatchItem(other.card)),
    await failureOf(() => expect(mock.trace.messages[0]?.body).toEqual(Item.fromValue(1))),
    await failureOf(() => expect(mock.trace.messages).toEqual([{}])),
    await failureOf(mock.trace.waitFor({ body: other }, { timeout: 0 })),
  ];
  expect(failures.map(({ message }) => message).filter((message) => message.includes('hush'))).toEqual([]);
  expect(failures[3]?.message).toContain(
    'body.card.password\n    expected "[redacted]"\n    received "[redacted]"',
  );
});

test('fields that only sound like secrets are shown', () => {
  const body = { passenger: 'a', bypass: 'b', tokenCount: 1, secretary: 'c', shipping: 'd', number: 2 };
  expect(Trace.from([{ body }], { redact: ['card.number'] }).messages[0]?.toJSON().body).toEqual(body);
});

test('redact takes a list of paths', () => {
  expect(() => new Trace({ redact: 'card' as never })).toThrow(
    'redact takes paths such as ["card.number"], not "card".',
  );
  expect(() => new Trace().redact('')).toThrow('redact takes paths');
});
