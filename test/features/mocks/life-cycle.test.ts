import { once } from 'node:events';
import { ConnectionError, MockResponse, WSMock, type MockOptions } from 'choreo-rehearsal';
import { send } from '../../support/soap-rig';
import {
  connectTo,
  failureOf,
  PATIENTLY,
  postHead,
  priceRequest,
  STORE,
  StoreRig,
} from '../../support/store-rig';

const rig = new StoreRig();

describe('reset', () => {
  test('forgets the stubs, the trace and the problems', async () => {
    const mock = (await rig.mock()).returnFor('getPrice', new MockResponse().whenReceive('tea'));
    await send(mock.url, priceRequest());
    mock.reset();
    mock.verify();
    expect(mock.trace.length).toBe(0);
    expect((await send(mock.url, priceRequest('tea'))).text).toContain('It has no stubs');
  });

  test('ends a delayed reply and a silence, and keeps a slow function out of the next test', async () => {
    let fail = (): void => undefined;
    const slow = new Promise((_, reject) => (fail = () => reject(new Error('too late'))));
    const mock = await rig.mock();
    mock.returnFor('getPrice', new MockResponse().whenReceive('a').withDelay(60_000));
    mock.returnFor('getPrice', new MockResponse().whenReceive('b').neverReply());
    mock.returnFor(
      'getPrice',
      new MockResponse().whenReceive('c').replyWith(() => slow),
    );
    const calls = ['a', 'b', 'c'].map((name) => failureOf(send(mock.url, priceRequest(name))));
    await mock.trace.waitFor({}, { count: 3, ...PATIENTLY });
    mock.reset();
    await Promise.all(calls);
    fail();
    await mock.trace.settled({ quietFor: 0 });
    mock.verify();
    expect(mock.trace.length).toBe(0);
  });

  test('leaves out a request that had begun to arrive', async () => {
    const mock = await rig.mock();
    const socket = await connectTo(mock.url);
    socket.write(postHead(mock.url, `Content-Length: ${priceRequest().length}`, 'Expect: 100-continue'));
    await once(socket, 'data');
    mock.reset();
    mock.returnFor('getPrice', new MockResponse().times(1));
    socket.write(priceRequest());
    expect(String(await once(socket, 'data'))).toContain('was reset after this conversation began');
    expect(mock.trace.length).toBe(0);
    expect((await send(mock.url, priceRequest())).status).toBe(200);
    mock.verify();
  });

  test('leaves out what a service sends later for an earlier call, though the mock never saw that call', async () => {
    const service = await rig.partner({ status: 202 });
    const mock = await rig.mock({ fallback: 'sample' });
    await rig.client(service).request('restock', 'milk', 1);
    mock.reset();
    await rig.client(service).request('restock', 'tea', 1);
    for (const [index, { headers }] of service.seen.entries())
      await send(mock.url, priceRequest(`call ${index}`), { traceparent: headers.traceparent });
    expect(mock.trace.filter({}).messages.map(({ body }) => body?.value)).toEqual([{ name: 'call 1' }]);
    mock.verify();
  });
});

test('it listens on loopback at /<name>, and has no address before that', async () => {
  const mock = rig.stopping(new WSMock('my store', STORE));
  expect(() => mock.url).toThrow('The my store mock has no address until it runs: await start() first.');
  await Promise.all([mock.start(), mock.start()]);
  expect(mock.url).toBe(`http://127.0.0.1:${mock.port}/my%20store`);
  expect((await send(mock.wsdlUrl)).text).toContain(`location="${mock.url}"`);
});

test('it comes back at the same address, with its stubs, for a client that was connected', async () => {
  const mock = (await rig.mock()).returnFor('getPrice', new MockResponse().replyWith(1));
  const client = rig.client(mock);
  await client.request('getPrice', 'milk');
  await mock.stop();
  await expect(client.request('getPrice', 'milk')).rejects.toThrow('refused the connection');
  for (let round = 0; round < 3; round++) {
    await mock.start();
    expect((await client.request('getPrice', 'milk')).value).toEqual({ price: 1 });
    await mock.stop();
  }
});

test('a port in use is named', async () => {
  const { port } = await rig.mock();
  const error = await failureOf(new WSMock('second', STORE).setPort(String(port)).start());
  expect(error).toBeInstanceOf(ConnectionError);
  expect(error.message).toContain(`The second mock cannot listen on 127.0.0.1:${port}: the port is in use.`);
});

test('await using stops it', async () => {
  let url: string;
  {
    await using mock = await new WSMock('store', STORE).start();
    url = mock.url;
  }
  await expect(send(url)).rejects.toMatchObject({ code: 'ECONNREFUSED' });
});

test.each<[unknown, string]>([
  [{ fallbak: 'sample' }, 'Did you mean "fallback"?'],
  [{ fallback: 'samples' }, "fallback is 'fail', 'sample', { passTo: url } or { replay: trace }"],
  [{ fallback: { replay: [] } }, 'fallback.replay is a Trace or the path of a trace file, not [].'],
  [{ port: 70000 }, 'A port is a whole number from 0 to 65535, not 70000.'],
  [{ path: 'store' }, 'starts with "/"'],
])('the options %j are refused', (options, words) => {
  expect(() => new WSMock('store', STORE, options as MockOptions)).toThrow(words);
});
