import { RSClient, ValidationError, WSClient } from 'choreo-rehearsal';
import fastify from 'fastify';
import { recorder, SHELTER } from './rest-rig';

const service = fastify({ forceCloseConnections: true });
let endpoint: string;

beforeAll(async () => {
  service.get('/v1/pets', ({ query }) => [{ id: 1, name: JSON.stringify(query), kind: 'cat' }]);
  service.post('/v1/pets', ({ body }, reply) => reply.code(201).send({ id: 7, ...(body as object) }));
  service.get('/v1/pets/1', () => ({ id: 1, kind: 'fish' }));
  service.get('/v1/pets/2', (_, reply) => reply.code(503).send('down'));
  service.get('/v1/pets/:id', (_, reply) => reply.code(404).send({ message: 'gone' }));
  service.delete('/v1/pets/:id', (_, reply) => reply.code(204).send());
  service.all('/v1/echo', ({ method, query, body, headers }) => ({
    method,
    query,
    body,
    type: headers['content-type'],
  }));
  endpoint = `${await service.listen({ host: '127.0.0.1', port: 0 })}/v1`;
});
afterAll(() => service.close());

describe('with a contract', () => {
  test('calls by operation, or by method and path', async () => {
    const client = new RSClient(SHELTER, { endpoint });
    const added = await client.request('addPet', { body: { name: 'Tom', kind: 'cat' } });
    const listed = await client.request('GET /pets', { query: { tag: ['a b', 'c'], limit: 2 } });
    const removed = await client.request('removePet', { path: { id: 7 } });

    expect([added.status, added.body.value]).toEqual([201, { id: 7, name: 'Tom', kind: 'cat' }]);
    expect(listed.body.value).toMatchObject([{ name: '{"tag":["a b","c"],"limit":"2"}' }]);
    expect([removed.status, removed.body.value]).toEqual([204, undefined]);
    expect(client.trace.messages.flatMap(({ violations }) => violations)).toEqual([]);
  });

  test('an error status is a result, and what breaks the contract is in the trace', async () => {
    const client = new RSClient(SHELTER, { endpoint });
    for (const id of [1, 2, 3]) await client.request('getPet', { path: { id } });
    const replies = client.trace.messages.filter(({ kind }) => kind === 'response');

    expect(replies.map(({ status, violations }) => [status, violations.map(({ path }) => path)])).toEqual([
      [200, ['body.name', 'body.kind']],
      [503, ['status']],
      [404, []],
    ]);
  });

  test('get() is unchecked, but named and judged by the contract', async () => {
    const client = new RSClient(SHELTER, { endpoint });
    await client.get('/pets/x');
    expect(client.trace.messages[0]).toMatchObject({
      operation: 'getPet',
      violations: [{ path: 'path.id' }],
    });
  });

  test.each([
    ['getPet', {}, 'path.id: is required, but missing'],
    ['getPet', { id: 1 }, 'Does it belong under "path"?'],
    ['getPet', { path: { id: 0 } }, 'path.id: expected at least 1, received 0'],
    ['getPet', { path: { id: 1 }, body: {} }, 'the operation takes no body'],
    [
      'listPets',
      { query: { limt: 1 } },
      'query.limt: is not a parameter of the operation. Did you mean "limit"?',
    ],
    ['addPet', undefined, 'body: is required, but missing'],
    ['addPet', { body: { name: 'Tom', kind: 'cot' } }, 'Did you mean "cat"?'],
    [
      'addPet',
      { body: 'a', headers: { 'Content-Type': 'text/csv' } },
      'expected application/json, received text/csv',
    ],
  ])('%s refuses %j before sending', async (operation, request, message) => {
    const client = new RSClient(SHELTER, { endpoint });
    await expect(client.request(operation, request)).rejects.toThrow(ValidationError);
    await expect(client.request(operation, request)).rejects.toThrow(message);
    expect(client.trace.messages).toEqual([]);
  });

  test('validate: false sends it all the same', async () => {
    const client = new RSClient(SHELTER, { endpoint, validate: false });
    expect((await client.request('addPet', { body: { name: 1 } })).body.value).toEqual({ id: 7, name: 1 });
  });

  test('a wrong name and a wrong client are explained', async () => {
    await expect(new RSClient(SHELTER, { endpoint }).request('getPett')).rejects.toThrow(
      'Did you mean "getPet"?',
    );
    await expect(new WSClient(SHELTER, { endpoint }).request('getPet')).rejects.toThrow(
      'for RSClient and RSMock',
    );
  });
});

describe('with no contract', () => {
  test('has the five verbs', async () => {
    const client = new RSClient({ endpoint });
    const replies = [
      await client.get('/echo?a=1', { query: { b: [2, 'x&y'] } }),
      await client.post('/echo', { a: 1 }),
      await client.put('echo', 'ã'),
      await client.patch('/echo', '{"a":2}', { headers: { 'Content-Type': 'application/json' } }),
      await client.delete('/echo'),
    ];
    expect(replies.map(({ body }) => body.value)).toEqual([
      { method: 'GET', query: { a: '1', b: ['2', 'x&y'] } },
      { method: 'POST', query: {}, body: { a: 1 }, type: 'application/json' },
      { method: 'PUT', query: {}, body: 'ã', type: 'text/plain; charset=utf-8' },
      { method: 'PATCH', query: {}, body: { a: 2 }, type: 'application/json' },
      { method: 'DELETE', query: {} },
    ]);
    expect(client.trace.messages[0]?.operation).toBe('GET /echo');
  });

  test('fills a path template', async () => {
    const { status } = await new RSClient({ endpoint }).request('DELETE /pets/{id}', { path: { id: 3 } });
    expect(status).toBe(204);
  });

  test('sends a form when the header says so, and reads XML', async () => {
    await using server = await recorder(200, 'text/xml', '<a><b>1</b></a>');
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    const { body } = await new RSClient({ endpoint: server.url }).post(
      '/',
      { a: [1, 2], b: 'x y' },
      { headers },
    );
    expect([String(server.seen[0]?.body), body.name, body.value]).toEqual([
      'a=1&a=2&b=x%20y',
      'a',
      { b: '1' },
    ]);
  });

  test('needs an endpoint, and stays below it', async () => {
    await expect(new RSClient({}).get('/')).rejects.toThrow('needs an address');
    await expect(new RSClient({ endpoint }).get(`${endpoint}/echo`)).rejects.toThrow(
      "below the client's endpoint",
    );
  });
});
