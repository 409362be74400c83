import { RSClient, RSMock, type Contract, type Message } from 'choreo-rehearsal';
import { contractOf, json, recorder } from './rest-rig';

const TEXT = [{ type: 'string' }, 'blue'] as const;
const LIST = [{ type: 'array', items: { type: 'integer' } }, [3, 4, 5]] as const;
const RGB = [
  { type: 'object', properties: { R: { type: 'integer' }, G: { type: 'integer' } } },
  { R: 100, G: 200 },
] as const;

function withParameters(path: string, parameters: object[], rest?: object): Promise<Contract> {
  return contractOf({ [path]: { get: { operationId: 'get', parameters, responses: { 200: {} } } } }, rest);
}

async function received(contract: Contract, target: string, headers = {}): Promise<Message> {
  await using mock = await new RSMock('api', contract, { fallback: 'sample' }).start();
  await fetch(mock.url + target, { headers });
  return mock.trace.messages[0] as Message;
}

async function sent(
  contract: Contract,
  request: object,
): Promise<{ url?: string | undefined; headers: object }> {
  await using server = await recorder();
  await new RSClient(contract, { endpoint: server.url }).request('get', request);
  return server.seen[0] ?? { headers: {} };
}

test.each([
  ['path', 'simple', false, TEXT, '/x/blue'],
  ['path', 'simple', false, LIST, '/x/3,4,5'],
  ['path', 'simple', false, RGB, '/x/R,100,G,200'],
  ['path', 'simple', true, RGB, '/x/R=100,G=200'],
  ['path', 'label', false, TEXT, '/x/.blue'],
  ['path', 'label', false, LIST, '/x/.3,4,5'],
  ['path', 'label', true, LIST, '/x/.3.4.5'],
  ['path', 'label', false, RGB, '/x/.R,100,G,200'],
  ['path', 'label', true, RGB, '/x/.R=100.G=200'],
  ['path', 'matrix', false, TEXT, '/x/;c=blue'],
  ['path', 'matrix', false, LIST, '/x/;c=3,4,5'],
  ['path', 'matrix', true, LIST, '/x/;c=3;c=4;c=5'],
  ['path', 'matrix', false, RGB, '/x/;c=R,100,G,200'],
  ['path', 'matrix', true, RGB, '/x/;R=100;G=200'],
  ['query', 'form', true, TEXT, '/x?c=blue'],
  ['query', 'form', false, LIST, '/x?c=3,4,5'],
  ['query', 'form', true, LIST, '/x?c=3&c=4&c=5'],
  ['query', 'form', false, RGB, '/x?c=R,100,G,200'],
  ['query', 'form', true, RGB, '/x?R=100&G=200'],
  ['query', 'spaceDelimited', false, LIST, '/x?c=3%204%205'],
  ['query', 'spaceDelimited', false, RGB, '/x?c=R%20100%20G%20200'],
  ['query', 'pipeDelimited', false, LIST, '/x?c=3%7C4%7C5'],
  ['query', 'deepObject', true, RGB, '/x?c%5BR%5D=100&c%5BG%5D=200'],
] as const)('%s, %s, explode %s: %j is %s', async (place, style, explode, [schema, value], target) => {
  const parameter = { name: 'c', in: place, required: true, style, explode, schema };
  const contract = await withParameters(place === 'path' ? '/x/{c}' : '/x', [parameter]);

  expect((await sent(contract, { [place]: { c: value } })).url).toBe(target);
  const message = await received(contract, target);
  expect([message[place], message.violations]).toEqual([{ c: value }, []]);
});

test.each([
  ['csv', 'c=3,4,5'],
  ['ssv', 'c=3%204%205'],
  ['tsv', 'c=3%094%095'],
  ['pipes', 'c=3%7C4%7C5'],
  ['multi', 'c=3&c=4&c=5'],
])("Swagger's %s is %s", async (collectionFormat, query) => {
  const parameter = { name: 'c', in: 'query', collectionFormat, ...LIST[0] };
  const contract = await withParameters('/x', [parameter], { swagger: '2.0' });

  expect((await sent(contract, { query: { c: LIST[1] } })).url).toBe(`/x?${query}`);
  expect((await received(contract, `/x?${query}`)).query).toEqual({ c: LIST[1] });
});

test('headers and cookies have styles and types too', async () => {
  const contract = await withParameters('/x', [
    { name: 'X-Ids', in: 'header', required: true, schema: LIST[0] },
    { name: 'X-Colour', in: 'header', explode: true, schema: RGB[0] },
    { name: 'visits', in: 'cookie', required: true, schema: { type: 'integer' } },
    { name: 'note', in: 'cookie', schema: TEXT[0] },
  ]);
  const request = { headers: { 'X-IDS': LIST[1], 'x-colour': RGB[1] }, cookies: { visits: 2, note: 'a; b' } };
  const headers = { 'x-ids': '3,4,5', 'x-colour': 'R=100,G=200', cookie: 'visits=2; note=a%3B%20b' };

  expect((await sent(contract, request)).headers).toMatchObject(headers);
  expect((await received(contract, '/x', headers)).violations).toEqual([]);
  expect((await received(contract, '/x', { 'x-ids': '3, four' })).violations).toEqual([
    { path: 'headers.x-ids[1]', message: 'expected an integer, received "four"' },
    { path: 'cookies.visits', message: 'is required, but missing' },
  ]);
});

const STRINGS = { type: 'array', items: { type: 'string' } };
const NESTED = { type: 'object', properties: { a: { type: 'object', properties: { b: LIST[0] } } } };

test.each([
  [{ schema: { anyOf: [STRINGS, { type: 'null' }] } }, 'c=x', ['x']],
  [{ schema: { type: ['array', 'null'], items: { type: 'string' } } }, 'c=x', ['x']],
  [{ schema: { oneOf: [STRINGS, { type: 'string' }] } }, 'c=x', 'x'],
  [{ schema: { type: 'string' } }, 'c=007', '007'],
  [{ schema: { type: 'string' } }, 'c=a+b%2B%C3%A3%', 'a b+ã%'],
  [{ schema: { type: 'boolean' } }, 'c=True', true],
  [{ schema: { type: 'integer', format: 'int64' } }, 'c=9007199254740993', '9007199254740993'],
  [{ schema: { oneOf: [{ type: 'integer', maximum: 9 }, { type: 'string' }] } }, 'c=10', '10'],
  [{ schema: STRINGS, explode: false }, 'c=a%2Cb', ['a', 'b']],
  [{ schema: STRINGS, explode: false }, 'c=a%2Cb,c', ['a,b', 'c']],
  [{ schema: NESTED, style: 'deepObject' }, 'c[a][b][]=1&c[a][b][]=2', { a: { b: [1, 2] } }],
  [{ schema: NESTED, style: 'deepObject' }, 'c[a][b][0]=1', { a: { b: [1] } }],
  [{ content: json(RGB[0]) }, 'c=%7B%22R%22%3A1%7D', { R: 1 }],
])('%j reads ?%s', async (parameter, query, value) => {
  const message = await received(
    await withParameters('/x', [{ name: 'c', in: 'query', ...parameter }]),
    `/x?${query}`,
  );
  expect([message.query, message.violations]).toEqual([{ c: value }, []]);
});

test('a name from outside never reaches a prototype', async () => {
  const contract = await withParameters('/x', [
    { name: 'c', in: 'query', style: 'deepObject', schema: NESTED },
  ]);
  const { query } = await received(contract, '/x?c[__proto__][bad]=1&__proto__=2&constructor=3');
  expect(JSON.stringify(query)).toBe('{"c":{"__proto__":{"bad":"1"}},"__proto__":"2","constructor":"3"}');
});

test("a user's text stays text", async () => {
  const contract = await withParameters('/x/{p}/y', [
    { name: 'q', in: 'query', schema: TEXT[0] },
    { name: 'r', in: 'query', schema: TEXT[0], allowReserved: true },
  ]);
  const request = { path: { p: 'a/b?c#ã' }, query: { q: 'a&b=c', r: 'a/b:c&d' } };

  expect((await sent(contract, request)).url).toBe('/x/a%2Fb%3Fc%23%C3%A3/y?q=a%26b%3Dc&r=a/b:c%26d');
  expect((await sent(contract, { path: { p: '..' } })).url).toBe('/x/%2E%2E/y');
  await expect(sent(contract, { path: { p: '' } })).rejects.toThrow(
    'path.p: is required, and "" is sent as nothing',
  );
  await expect(sent(contract, { ...request, headers: { 'x-a': 'a\r\nb: c' } })).rejects.toThrow('line break');
});

test('a key of a security scheme may be sent, though it is no parameter', async () => {
  const components = { securitySchemes: { key: { type: 'apiKey', in: 'query', name: 'api_key' } } };
  const contract = await withParameters('/x', [], { components });
  expect((await sent(contract, { query: { api_key: 'k' } })).url).toBe('/x?api_key=k');
});

test('a literal path wins over a template, in whatever order they are written', async () => {
  const get = { get: { responses: { 200: {} } } };
  const contract = await contractOf(
    { '/{a}/{b}': get, '/f/{name}': get, '/f/{name}.{type}': get, '/f/me': get, '/f/é x': get },
    { servers: [{ url: '/v1' }] },
  );
  const targets = ['/g/h', '/f/a', '/f/a.b.c', '/f/%6De', '/f/%c3%a9%20x', '/v1/f/me'];
  const messages = await Promise.all(targets.map((target) => received(contract, target)));

  expect(messages.map(({ operation, path }) => [operation, path])).toEqual([
    ['GET /{a}/{b}', { a: 'g', b: 'h' }],
    ['GET /f/{name}', { name: 'a' }],
    ['GET /f/{name}.{type}', { name: 'a.b', type: 'c' }],
    ['GET /f/me', {}],
    ['GET /f/é x', {}],
    ['GET /f/me', {}],
  ]);
});
