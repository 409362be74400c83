import { once } from 'node:events';
import { MockResponse, VerificationError } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { envelope, send } from '../../support/soap-rig';
import {
  connectTo,
  failureOf,
  PATIENTLY,
  postHead,
  priceRequest,
  sendRaw,
  StoreRig,
} from '../../support/store-rig';

const rig = new StoreRig();
const price = (name: string, value: unknown): MockResponse =>
  new MockResponse().whenReceive(name).replyWith(value);

test('an unmatched request gets a fault that names the nearest stub, and verify reports both', async () => {
  const mock = await rig.mock();
  mock.returnFor('getPrice', price('tea', 1).optional(), price('Milk', 2));
  const complaint = `The store mock has no stub for #1 (unknown) -> store getPrice { name: "milk" }
  Nearest stub, of 2: getPrice({ name: "Milk" })
    body.name
      expected "Milk"
      received "milk"`;
  await expect(rig.client(mock).request('getPrice', 'milk')).rejects.toMatchObject({ reason: complaint });
  const error = await failureOf(() => mock.verify());
  expect(error).toBeInstanceOf(VerificationError);
  expect(error.message).toBe(
    `The store mock has 2 problems.\n\n${complaint}\n\nThe store mock never used the stub getPrice({ name: "Milk" }).`,
  );
});

test('with no stub for the operation, the fault has one to paste', async () => {
  await expect(rig.client(await rig.mock()).request('getPrice', 'milk')).rejects.toThrow(
    'It has no stubs. Add one: returnFor("getPrice", new MockResponse().replyWith(...))',
  );
});

test.each<[string, MockResponse]>([
  ['out of milk', price('*', () => Promise.reject(new Error('out of milk')))],
  ['price: ', price('*', () => 'free')],
  ['price: ', price('*', () => undefined)],
  ['must answer at once', new MockResponse().whenReceive(() => Promise.resolve(true))],
])("a stub's function that fails gives a fault, and verify says %j", async (words, stub) => {
  const mock = (await rig.mock()).returnFor('getPrice', stub);
  await expect(rig.client(mock).request('getPrice', 'milk')).rejects.toThrow(words);
  expect(() => mock.verify()).toThrow(words);
});

test.each([
  ['report', 202, true],
  ['refuse', 500, true],
  ['allow', 202, false],
] as const)('invalidRequests: %s', async (invalidRequests, status, isReported) => {
  const mock = await rig.mock({ invalidRequests, fallback: 'sample' });
  const body = '<restock xmlns="urn:store"><name>milk</name><quantity>two</quantity></restock>';
  expect((await send(mock.url, envelope(body))).status).toBe(status);
  expect(mock).toHaveMessage({ violations: [{ path: 'quantity' }] });
  if (isReported) expect(() => mock.verify()).toThrow(/breaks the contract, #1 restock:\n {2}quantity: /);
  else mock.verify();
});

describe.each(['mock', 'interceptor'])('garbage sent to the %s', (actor) => {
  const post =
    (body: string | Buffer, ...headers: string[]) =>
    (url: string) =>
      Buffer.concat(
        [postHead(url, 'Connection: close', `Content-Length: ${body.length}`, ...headers), body].map((part) =>
          Buffer.from(part),
        ),
      );
  const get = (target: string) => () => `GET ${target} HTTP/1.1\r\nConnection: close\r\n\r\n`;

  test.each<[string, (url: string) => string | Buffer]>([
    ['not HTTP', () => Buffer.from([0, 255, 13, 10, 13, 10])],
    ['a broken chunk', (url) => `${postHead(url, 'Transfer-Encoding: chunked')}zz\r\n`],
    ['an empty body', post('')],
    ['not XML', post(Buffer.from([255, 0, 1]))],
    ['half an envelope', post(priceRequest().slice(0, 90))],
    ['an unknown operation', post(envelope('<steal/>'))],
    ['a document type', post(`<!DOCTYPE a [<!ENTITY b "c">]>${priceRequest('&b;')}`)],
    ['false compression', post(priceRequest(), 'Content-Encoding: gzip')],
    ['another path', get('/elsewhere')],
    ['a malformed path', get('/store/%zz')],
    ['a rare method', () => 'PROPFIND /store HTTP/1.1\r\nConnection: close\r\n\r\n'],
    ['an unknown expectation', post('x', 'Expect: miracles')],
  ])('%s is answered and recorded once, and it keeps serving', async (_, garbage) => {
    const mock = await rig.mock({ fallback: 'sample' });
    const { url, trace } = actor === 'mock' ? mock : await rig.interceptor({ url: mock.url });
    expect(await sendRaw(url, garbage(url))).toMatch(/^HTTP\/1.1 [45]\d\d /);
    await trace.settled({ quietFor: 0, ...PATIENTLY });
    expect(trace).toHaveMessage({}, 1);
    expect((await send(url, priceRequest())).status).toBe(200);
    if (actor === 'mock') expect(() => mock.verify()).toThrow('The store mock has 1 problem.');
  });
});

test('a caller that hangs up in mid-body leaves a truthful record', async () => {
  const mock = await rig.mock();
  const socket = await connectTo(mock.url);
  socket.write(postHead(mock.url, 'Content-Length: 99', 'Expect: 100-continue'));
  await once(socket, 'data');
  socket.end('<half');
  const request = await mock.trace.waitFor({ outcome: 'aborted' }, PATIENTLY);
  expect(request.raw.toString()).toBe('<half');
});
