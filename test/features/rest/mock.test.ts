import { loadContract, MockResponse, RSClient, RSMock, type Contract } from 'choreo-rehearsal';
import { contractOf, json, SHELTER } from './rest-rig';

const TOM = { id: 1, name: 'Tom', kind: 'cat' };
const stub = (): MockResponse => new MockResponse();
let shelter: Contract;
beforeAll(async () => {
  shelter = await loadContract(SHELTER);
});

async function ask(url: string, init?: RequestInit): Promise<[number, unknown]> {
  const response = await fetch(url, init);
  const text = await response.text();
  return [response.status, response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : text];
}

const post = (body: string, type = 'application/json'): RequestInit => ({
  method: 'POST',
  body,
  headers: { 'content-type': type },
});
const problem = (detail: string): unknown =>
  expect.objectContaining({ detail: expect.stringContaining(detail) as unknown });

describe('with a contract', () => {
  test('stubs match by path, query, headers and body', async () => {
    await using mock = await new RSMock('shelter', shelter).start();
    mock.returnFor(
      'getPet',
      stub().whenReceive(1).replyWith(TOM),
      stub()
        .whenReceive({ path: { id: 2 } })
        .replyWithFault(404),
    );
    mock.returnFor(
      'listPets',
      stub()
        .whenReceive({ query: { tag: ['old'] }, headers: { 'X-Page': 2 } })
        .replyWith([]),
    );
    mock.returnFor(
      'addPet',
      stub()
        .whenReceive({ body: { name: /^R/ } })
        .replyWith(({ body }) => ({ ...(body.value as object), id: 9 })),
    );

    expect(await ask(`${mock.url}/pets/1`)).toEqual([200, TOM]);
    expect(await ask(`${mock.url}/pets/2`)).toEqual([404, { message: 'No such pet' }]);
    expect(await ask(`${mock.url}/pets?tag=old`, { headers: { 'x-page': '2' } })).toEqual([200, []]);
    expect(await ask(`${mock.url}/pets`, post('{"name":"Rex","kind":"dog"}'))).toEqual([
      201,
      { id: 9, name: 'Rex', kind: 'dog' },
    ]);
    mock.verify();
    expect(await ask(`${mock.url}/pets/3`)).toEqual([501, problem('path.id')]);
    expect(() => mock.verify()).toThrow('has no stub');
  });

  test('samples are the examples, and fill in partial replies', async () => {
    await using mock = await new RSMock('shelter', shelter, { fallback: 'sample' }).start();
    mock.returnFor('getPet', stub().whenReceive(2).replyWith({ name: 'Rex' }));

    expect(await ask(`${mock.url}/pets/5`)).toEqual([200, TOM]);
    expect(await ask(`${mock.url}/pets/2`)).toEqual([
      200,
      { id: expect.any(Number) as unknown, name: 'Rex', kind: expect.any(String) as unknown },
    ]);
    expect(await ask(`${mock.url}/pets/2`, { method: 'DELETE' })).toEqual([204, '']);
  });

  test('each status has its own schema and headers', async () => {
    const headers = { Location: { required: true, schema: { type: 'string' }, example: '/jobs/1' } };
    const responses = {
      200: { content: json({ const: 'done' }) },
      202: { headers, content: json({ const: 'queued' }) },
      '4XX': { content: json({ const: 'yours' }) },
      default: { content: json({ const: 'ours' }) },
    };
    await using mock = await new RSMock('jobs', await contractOf({ '/': { get: { responses } } })).start();
    const entries = [
      stub(),
      stub().withStatus(202),
      stub().replyWithFault(409),
      stub().replyWithFault('default'),
    ];
    mock.returnFor('GET /', stub().replyWithSequence(...entries));

    for (const expected of [
      [200, 'done'],
      [202, 'queued'],
      [409, 'yours'],
      [500, 'ours'],
    ])
      expect(await ask(mock.url)).toEqual(expected);
    expect(mock.trace.messages[3]?.headers.location).toBe('/jobs/1');
  });

  test.each([
    ['getPet', stub().replyWith({ ...TOM, kind: 'fish' }), 'body.kind: expected one of'],
    ['getPet', stub().replyWith(TOM).withStatus(201), 'status: expected one of 200, 404, received 201'],
    ['getPet', stub().replyWithFault(503), 'give { status: 503 }'],
    ['getPet', stub().whenReceive({ path: { id: 'one' } }), 'path.id: expected'],
    ['getPet', stub().whenReceive(1, 2), 'takes 1 argument (id)'],
    ['addPet', stub().whenReceive({ name: 'Tom' }), 'Does it belong under "body"?'],
    ['addPet', stub().whenReceive({ body: { nmae: 'Tom' } }), 'Did you mean "name"?'],
    ['removePet', stub().replyWith({}), 'status 204 has no content'],
  ])('a wrong stub for %s fails where it is written (%#)', (operation, response, message) => {
    expect(() => new RSMock('shelter', shelter).returnFor(operation, response)).toThrow(message);
  });

  test('a request outside the contract gets the status that HTTP has for it', async () => {
    await using mock = await new RSMock('shelter', shelter, {
      fallback: 'sample',
      invalidRequests: 'refuse',
    }).start();

    expect(await ask(`${mock.url}/pet/1`)).toEqual([404, problem('Did you mean "/pets/{id}"?')]);
    expect(await ask(`${mock.url}/pets`, post('a', 'text/plain'))).toEqual([
      415,
      problem('expected application/json'),
    ]);
    expect(await ask(`${mock.url}/pets`, post('{'))).toEqual([400, problem('not valid JSON')]);
    expect(await ask(`${mock.url}/pets?limit=0`)).toEqual([400, problem('query.limit: expected at least 1')]);
    const { status, headers } = await fetch(`${mock.url}/pets`, { method: 'PUT' });
    expect([status, headers.get('allow')]).toEqual([405, 'GET, POST']);
  });

  test('stubs match typed headers and cookies', async () => {
    const parameters = ['header', 'cookie'].map((place) => ({
      name: 'n',
      in: place,
      schema: { type: 'integer' },
    }));
    await using mock = await new RSMock('api', await contractOf({ '/': { get: { parameters } } })).start();
    mock.returnFor(
      'GET /',
      stub()
        .whenReceive({ headers: { n: 1 }, cookies: { n: 2 } })
        .replyWith('yes'),
    );

    expect(await ask(mock.url, { headers: { n: '1', cookie: 'a=b; n=2' } })).toEqual([200, 'yes']);
    expect((await ask(mock.url, { headers: { n: '1', cookie: 'n=3' } }))[0]).toBe(501);
  });

  test.each([
    ['a function', ({ cookie }: { cookie?: string }) => /a=b/.test(cookie ?? '')],
    ['a matcher', expect.objectContaining({ cookie: expect.stringContaining('a=b') as unknown })],
    ['the Cookie header', { Cookie: /a=b/ }],
  ])('a stub with cookies still checks headers given as %s', async (_, headers: unknown) => {
    const parameters = [{ name: 'n', in: 'cookie', schema: { type: 'integer' } }];
    await using mock = await new RSMock('api', await contractOf({ '/': { get: { parameters } } })).start();
    mock.returnFor(
      'GET /',
      stub()
        .whenReceive({ headers, cookies: { n: 2 } })
        .replyWith('yes'),
    );

    const statusFor = async (cookie: string): Promise<number> =>
      (await ask(mock.url, { headers: { cookie } }))[0];
    expect(await Promise.all(['a=b; n=2', 'a=c; n=2', 'a=b; n=3'].map(statusFor))).toEqual([200, 501, 501]);
  });

  test('replays a trace', async () => {
    await using real = await new RSMock('shelter', shelter).start();
    real.returnFor('getPet', stub().whenReceive(1).replyWith(TOM), stub().whenReceive(2).replyWithFault(404));
    const recorded = [await ask(`${real.url}/pets/1`), await ask(`${real.url}/pets/2`)];
    await using copy = await new RSMock('shelter', shelter, { fallback: { replay: real.trace } }).start();

    expect([await ask(`${copy.url}/pets/1`), await ask(`${copy.url}/pets/2`)]).toEqual(recorded);
  });
});

describe('with no contract', () => {
  test('its stubs name its operations', async () => {
    await using mock = await new RSMock('api').start();
    mock.returnFor(
      'GET /pets/{id}',
      stub().replyWith(({ path, query }) => ({ path, query })),
    );
    mock.returnFor(
      'GET /pets/{id}',
      stub()
        .whenReceive({ path: { id: 7 }, query: { full: true } })
        .replyWith('seven'),
    );
    mock.returnFor('get /pets/mine', stub().replyWithFault(403));
    mock.returnFor(
      'POST /pets',
      stub()
        .whenReceive({ body: { age: 3 } })
        .withStatus(201),
    );

    expect(await ask(`${mock.url}/pets/a%20b?x=1`)).toEqual([
      200,
      { path: { id: 'a b' }, query: { x: '1' } },
    ]);
    expect(await ask(`${mock.url}/pets/7?full=true`)).toEqual([200, 'seven']);
    expect(await ask(`${mock.url}/pets/mine`)).toEqual([403, { title: 'Forbidden', status: 403 }]);
    expect(await ask(`${mock.url}/pets`, post('{"age":3}'))).toEqual([201, '']);
    mock.verify();
    expect(await ask(`${mock.url}/owners`)).toEqual([501, problem('returnFor("GET /owners"')]);
  });

  test('bytes and files get through', async () => {
    const bytes = Buffer.from([0, 255]);
    await using mock = await new RSMock('api').start();
    mock.returnFor(
      'POST /',
      stub().replyWith(({ body }) => body.getChild('file').value),
    );
    const { body } = await new RSClient({ endpoint: mock.url }).post('/', { file: bytes, note: 'a' });
    expect(body.value).toEqual(bytes);
  });

  test('a name that is no method and path is refused', () => {
    expect(() => new RSMock('api').returnFor('getPet', stub())).toThrow('such as "GET /pets/{id}"');
    expect(() => new RSMock('api').returnFor('GET /a?b=1', stub())).toThrow('The query goes in the request');
  });
});
