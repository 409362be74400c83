import http from 'node:http';
import { MockResponse, RSMock } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { useServers } from '../clients/use-servers';
import { ask, useContracts } from './raw-calls';

const listen = useServers();
const contractOf = useContracts();
const schema = { type: 'object', required: ['text'], properties: { text: { type: 'string' } } };
const get = { responses: { 200: { description: '', content: { 'application/json': { schema } } } } };
const head = { responses: { 200: { description: '' } } };

test.each([
  ['no contract', () => undefined],
  ['a contract that has only GET', () => contractOf({ '/notes/{id}': { get } })],
  ['a contract that has HEAD too', () => contractOf({ '/notes/{id}': { get, head } })],
])("with %s, HEAD has the GET's headers and length", async (_, contract) => {
  await using mock = await new RSMock('notes', contract()).start();
  mock.returnFor('GET /notes/{id}', new MockResponse().replyWith({ text: 'é' }).withHeaders({ etag: '"1"' }));

  const { status, headers, text } = await ask(`${mock.url}/notes/1`, 'HEAD');

  expect([status, text]).toEqual([200, '']);
  expect(headers).toMatchObject({ 'content-length': '13', 'content-type': 'application/json', etag: '"1"' });
  expect(mock.trace.messages.map(({ raw }) => raw.length)).toEqual([0, 0]);
  expect(mock.trace.messages.flatMap(({ violations }) => violations)).toEqual([]);
  expect(() => mock.verify()).toThrow(/has 1 problem[^]*never used the stub .*, since a HEAD does not count/);
  await ask(`${mock.url}/notes/1`);
  mock.verify();
});

test('HEAD takes no turn of a stub, and sets nothing off', async () => {
  await using mock = await new RSMock('notes').start();
  const followUp = jest.fn();
  mock.returnFor('GET /a', new MockResponse().replyWithSequence([1], [1, 2]).times(2).andThen(followUp));

  const lengths = [];
  for (const method of ['HEAD', 'HEAD', 'GET', 'HEAD', 'GET'])
    lengths.push((await ask(`${mock.url}/a`, method)).headers['content-length']);
  await mock.trace.settled();

  expect(lengths).toEqual(['3', '3', '3', '5', '5']);
  expect(followUp).toHaveBeenCalledTimes(2);
});

test('a stub for HEAD wins, with the length that it states', async () => {
  await using mock = await new RSMock('notes').start();
  mock.returnFor('HEAD /a', new MockResponse().withStatus(200).withHeaders({ 'content-length': '500' }));
  mock.returnFor('GET /a', new MockResponse().replyWith([1]));

  expect((await ask(`${mock.url}/a`, 'HEAD')).headers['content-length']).toBe('500');
});

test('HEAD where there is no GET is unexpected', async () => {
  await using mock = await new RSMock('notes', contractOf({ '/a': { put: head } })).start();

  expect((await ask(`${mock.url}/a`, 'HEAD')).status).toBe(405);
  expect(() => mock.verify()).toThrow('The contract has no HEAD /a');
});

test('every fallback answers HEAD with the length of its GET', async () => {
  const real = http.createServer((_, response) =>
    response.writeHead(200, { 'content-length': 4 }).end('real'),
  );
  const contract = contractOf({ '/a': { get } });
  await using sampling = await new RSMock('notes', contract, { fallback: 'sample' }).start();
  await using passing = await new RSMock('notes', {
    fallback: { passTo: `http://${await listen(real)}` },
  }).start();
  const sampled = await ask(`${sampling.url}/a`);
  await ask(`${passing.url}/a`);
  await using replaying = await new RSMock('notes', { fallback: { replay: passing.trace } }).start();

  const replies = await Promise.all([sampling, passing, replaying].map(({ url }) => ask(`${url}/a`, 'HEAD')));

  expect(replies.map(({ headers }) => headers['content-length'])).toEqual([
    sampled.headers['content-length'],
    '4',
    '4',
  ]);
});

test('a reply function runs for HEAD, and can tell', async () => {
  await using mock = await new RSMock('notes').start();
  mock.returnFor(
    'GET /a',
    new MockResponse().replyWith((_, { method }) => method),
  );

  expect((await ask(`${mock.url}/a`, 'HEAD')).headers['content-length']).toBe('4');
});

test('in a replay, HEAD takes no turn, and a recorded HEAD answers no GET', async () => {
  await using real = await new RSMock('notes').start();
  real.returnFor('GET /a', new MockResponse().replyWithSequence('one', 'second'));
  for (const method of ['GET', 'GET']) await ask(`${real.url}/a`, method);
  await using withoutHead = await new RSMock('notes', { fallback: { replay: real.trace } }).start();
  real.reset();
  real.returnFor('GET /a', new MockResponse().replyWithSequence('one', 'second'));
  for (const method of ['HEAD', 'GET']) await ask(`${real.url}/a`, method);
  await using withHead = await new RSMock('notes', { fallback: { replay: real.trace } }).start();

  expect((await ask(`${withoutHead.url}/a`, 'HEAD')).headers['content-length']).toBe('3');
  expect((await ask(`${withoutHead.url}/a`)).text).toBe('one');
  expect((await ask(`${withHead.url}/a`)).text).toBe('one');
});
