import { gzipSync } from 'node:zlib';
import {
  Item,
  LimitError,
  MockResponse,
  RSClient,
  RSMock,
  type Contract,
  type Message,
} from 'choreo-rehearsal';
import { contractOf, echoContract, json, recorder, type Seen } from './rest-rig';

const BYTES = Buffer.from([0x0d, 0x0a, 0xff, 0x00, 0x0a]);
const FORM = 'application/x-www-form-urlencoded';
const STRINGS = { type: 'array', items: { type: 'string' } };

async function sent(contract: Contract, body: unknown, headers = {}): Promise<Seen> {
  await using server = await recorder();
  await new RSClient(contract, { endpoint: server.url }).request('echo', { body, headers });
  return server.seen[0] as Seen;
}

async function received(contract: Contract, body: RequestInit['body'] & {}, type?: string): Promise<Message> {
  await using mock = await new RSMock('api', contract, { fallback: 'sample' }).start();
  await fetch(`${mock.url}/echo`, { method: 'POST', body, headers: type ? { 'content-type': type } : {} });
  return mock.trace.messages[0] as Message;
}

test('a JSON number is exact both ways, and a string of digits stays a string', async () => {
  const properties = { id: { type: 'integer' }, sum: { type: 'number' }, code: { type: 'string' } };
  const contract = await echoContract(json({ properties }));
  const value = { id: '9007199254740993', sum: '12345678901234567.89', code: '9007199254740993' };
  const text = '{"id":9007199254740993,"sum":12345678901234567.89,"code":"9007199254740993"}';

  expect(String((await sent(contract, value)).body)).toBe(text);
  expect(String((await sent(contract, { ...value, id: 9007199254740993n })).body)).toBe(text);
  expect(await received(contract, text, 'application/json')).toMatchObject({
    body: { value },
    violations: [],
  });
});

test('a form has typed fields, repeats, JSON objects and styles', async () => {
  const point = { type: 'object', properties: { x: { type: 'integer' } } };
  const properties = {
    name: { type: 'string' },
    age: { type: 'integer' },
    tags: STRINGS,
    at: point,
    to: point,
  };
  const contract = await echoContract({
    [FORM]: { schema: { properties }, encoding: { to: { style: 'deepObject' } } },
  });
  const value = { name: 'a b&c', age: 3, tags: ['x'], at: { x: 1 }, to: { x: 2 } };
  const pairs = { name: 'a b&c', age: '3', tags: 'x', at: '{"x":1}', 'to[x]': '2' };

  expect(Object.fromEntries(new URLSearchParams(String((await sent(contract, value)).body)))).toEqual(pairs);
  expect((await received(contract, new URLSearchParams(pairs))).body?.value).toEqual(value);
});

describe('multipart', () => {
  const meta = { type: 'object', properties: { n: { type: 'integer' } } };
  const properties = {
    file: { type: 'string', format: 'binary' },
    size: { type: 'integer' },
    tags: STRINGS,
    meta,
  };
  const content = {
    'multipart/form-data': { schema: { properties }, encoding: { file: { contentType: 'image/png' } } },
  };
  const value = { file: BYTES, size: 5, tags: ['ã', 'b'], meta: { n: 1 } };
  const parsed = ({ body, headers }: Seen): Promise<FormData> =>
    new Response(new Uint8Array(body), {
      headers: { 'content-type': headers['content-type'] ?? '' },
    }).formData();

  test("what we write, fetch's parser reads", async () => {
    const form = await parsed(await sent(await echoContract(content), value));
    const file = form.get('file') as File;

    expect([file.type, Buffer.from(await file.arrayBuffer())]).toEqual(['image/png', BYTES]);
    expect([form.get('size'), form.getAll('tags'), form.get('meta')]).toEqual(['5', ['ã', 'b'], '{"n":1}']);
  });

  test('a file may be given a name and a type', async () => {
    const file = { filename: 'a "b".gif', contentType: 'image/gif', content: BYTES };
    const found = (await parsed(await sent(await echoContract(content), { file }))).get('file') as File;
    expect([found.name, found.type, found.size]).toEqual(['a "b".gif', 'image/gif', 5]);
  });

  test('what fetch writes, we read', async () => {
    const form = new FormData();
    form.append('file', new Blob([BYTES]), 'a.png');
    for (const pair of ['size=5', 'tags=ã', 'tags=b', 'meta={"n":1}'])
      form.append(...(pair.split('=') as [string, string]));
    const message = await received(await echoContract(content), form);
    expect([message.body?.value, message.violations]).toEqual([value, []]);
  });

  test.each([
    [{ style: 'pipeDelimited' }, { tags: 'a|b', meta: 'n|1' }],
    [
      { style: 'form', explode: true },
      { tags: 'b', n: '1' },
    ],
  ])('fields may have the style %j', async (style, parts) => {
    const encoding = { tags: style, meta: style };
    const contract = await echoContract({ 'multipart/form-data': { schema: { properties }, encoding } });
    const fields = { tags: ['a', 'b'], meta: { n: 1 } };
    const form = await parsed(await sent(contract, fields));

    expect(Object.fromEntries(form)).toEqual(parts);
    expect((await received(contract, form)).body?.value).toEqual(fields);
  });

  test("Swagger's formData with a file is multipart", async () => {
    const parameters = [
      { name: 'file', in: 'formData', type: 'file', required: true },
      { name: 'tags', in: 'formData', ...STRINGS },
    ];
    const post = { operationId: 'echo', parameters, responses: { 200: {} } };
    const contract = await contractOf(
      { '/echo': { post } },
      { swagger: '2.0', consumes: ['application/json'] },
    );
    const form = await parsed(await sent(contract, { file: BYTES, tags: ['a', 'b'] }));
    expect([(form.get('file') as File).size, form.get('tags')]).toEqual([5, 'a,b']);
  });
});

describe('XML', () => {
  const schema = {
    type: 'object',
    xml: { name: 'book', namespace: 'urn:books', prefix: 'b' },
    properties: {
      id: { type: 'integer', xml: { attribute: true } },
      title: { type: 'string', xml: { name: 'Title' } },
      authors: { type: 'array', xml: { wrapped: true }, items: { type: 'string', xml: { name: 'author' } } },
      pages: { type: 'array', items: { type: 'integer' } },
    },
  };
  const value = { id: 7, title: ' a <b> & ]]> ', authors: ['x'], pages: [1] };
  const xml =
    '<b:book xmlns:b="urn:books" id="7"><Title> a &lt;b&gt; &amp; ]]&gt; </Title>' +
    '<authors><author>x</author></authors><pages>1</pages></b:book>';

  test("follows the schema's xml objects", async () => {
    const contract = await echoContract({ 'application/xml': { schema } });
    const { body, violations } = await received(contract, xml, 'application/xml');

    expect(String((await sent(contract, value)).body)).toBe(`<?xml version="1.0" encoding="UTF-8"?>${xml}`);
    expect([body?.value, body?.namespace, body?.getAttribute('id'), violations]).toEqual([
      value,
      'urn:books',
      '7',
      [],
    ]);
  });

  test('an item goes as it is, but is checked', async () => {
    const contract = await echoContract({ ...json(schema), 'application/xml': { schema } });
    expect(String((await sent(contract, Item.fromXml(xml))).body)).toBe(xml);
    await expect(sent(contract, Item.fromXml('<book id="x"/>'))).rejects.toThrow(
      'body.id: expected an integer',
    );
  });

  test('a mock answers in the media type that is asked for', async () => {
    await using mock = await new RSMock(
      'api',
      await echoContract({ 'application/xml': { schema }, ...json(schema) }),
    ).start();
    mock.returnFor('echo', new MockResponse().replyWith(value));
    const ask = async (accept: string): Promise<string> => {
      const headers = { accept, 'content-type': 'application/json' };
      return (await fetch(`${mock.url}/echo`, { method: 'POST', body: '{}', headers })).text();
    };
    expect(await ask('*/*')).toBe(JSON.stringify(value));
    expect(await ask('application/json;q=0.5, application/*')).toContain(xml);
  });

  test('a document type declaration is refused', async () => {
    const contract = await echoContract({ 'application/xml': { schema } });
    const { violations } = await received(
      contract,
      '<!DOCTYPE book [<!ENTITY a "b">]><book/>',
      'application/xml',
    );
    expect(violations[0]?.message).toMatch(/document type/i);
  });
});

test.each([
  ['text/plain', { type: 'string' }, 'ã', 'text/plain; charset=utf-8', Buffer.from('ã')],
  [
    'text/plain; charset=ISO-8859-1',
    { type: 'string' },
    'ã',
    'text/plain; charset=ISO-8859-1',
    Buffer.from([0xe3]),
  ],
  ['text/plain', { type: 'integer' }, 12, 'text/plain; charset=utf-8', Buffer.from('12')],
  ['text/csv', STRINGS, 'a,b', 'text/csv; charset=utf-8', Buffer.from('a,b')],
  ['application/octet-stream', undefined, BYTES, 'application/octet-stream', BYTES],
  ['image/*', { type: 'string', format: 'binary' }, BYTES, 'image/png', BYTES],
  ['*/*', { type: 'object' }, { a: 1 }, 'application/json', Buffer.from('{"a":1}')],
  ['application/vnd.a+json', { type: 'string' }, 'a', 'application/vnd.a+json', Buffer.from('"a"')],
  ['application/json', { type: 'null' }, null, 'application/json', Buffer.from('null')],
])('%s with %j carries %j', async (declared, schema, value, type, bytes) => {
  const contract = await echoContract({ [declared]: { schema } });
  const { headers, body } = await sent(contract, value);
  const message = await received(contract, new Uint8Array(bytes), type);

  expect([headers['content-type'], body]).toEqual([type, bytes]);
  expect([message.body?.value, message.violations]).toEqual([value, []]);
});

test('a reply that is not what it claims to be is kept as text, with a violation', async () => {
  await using server = await recorder(200, 'application/json', '<html>');
  const client = new RSClient(await echoContract(json({})), { endpoint: server.url });
  expect((await client.request('echo', { body: 1 })).body.value).toBe('<html>');
  expect(client.trace.messages[1]?.violations[0]?.message).toContain('not valid JSON');
});

test('limits hold for nesting and after decompression', async () => {
  const limits = { maxDepth: 20, maxBodyBytes: 1000 };
  const deep = '['.repeat(21) + ']'.repeat(21);
  await using server = await recorder(200, 'application/json', deep);
  await using mock = await new RSMock('api', { limits, fallback: 'sample' }).start();
  const headers = { 'content-type': 'application/json', 'content-encoding': 'gzip' };
  const post = (text: string): Promise<Response> =>
    fetch(mock.url, { method: 'POST', headers, body: gzipSync(text) });

  await expect(new RSClient({ endpoint: server.url, limits }).get('/')).rejects.toThrow(LimitError);
  expect([
    (await post(deep)).status,
    (await post(' '.repeat(2000))).status,
    (await post('1')).status,
  ]).toEqual([413, 413, 200]);
});
