import { getEventListeners, once } from 'node:events';
import {
  Item,
  loadContract,
  Service,
  SoapFault,
  TimeoutError,
  Trace,
  WSClient,
  WSMock,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { envelope } from '../../support/soap-rig';
import { failureOf, MILK, priceReply, STORE, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();

describe("against the soap package's server", () => {
  test('a call takes positional arguments, a plain object or an item, and gives an item', async () => {
    const server = await rig.soapServer();
    const client = new WSClient(`${server.url}?wsdl`);
    const item = Item.fromXml('<getPrice xmlns="urn:store"><name>milk</name></getPrice>');
    for (const input of ['milk', { name: 'milk' }, item]) {
      const reply = await client.request('getPrice', input);
      expect([reply.name, reply.value]).toEqual(['getPriceResponse', { price: 4.5 }]);
    }
    expect(server.calls).toEqual(Array(3).fill({ name: 'milk' }));
    expect((await client.request('order', 'Ana', MILK)).value).toEqual({
      orderId: 'o4',
      total: 9,
      lines: [],
    });
    expect((await client.request('restock', 'milk', 1)).value).toEqual({});
    expect(client).toHaveMessage({ from: 'client', to: 'Store', operation: 'getPrice' }, 3);
  });

  test('a fault throws, with its code, reason and detail', async () => {
    const client = rig.client(await rig.soapServer());
    const fault = await failureOf(client.request('getPrice', 'gold'));
    expect(fault).toBeInstanceOf(SoapFault);
    expect(fault).toMatchObject({ code: 'Client', reason: 'Not sold here', faultName: 'UnknownProduct' });
    expect((fault as SoapFault).detail).toEqual({ name: 'gold' });
    expect(await client.exchange('getPrice', 'gold')).toMatchObject({ kind: 'fault', status: 500 });
  });

  test('the contract may be a loaded one, or that of a Service', async () => {
    const { url: endpoint } = await rig.soapServer();
    const clients = [
      new WSClient(await loadContract(STORE), { endpoint }),
      new WSClient(new Service(STORE, { endpoint })),
      new WSClient(new Service(STORE, { endpoint }), { endpoint: undefined }),
      new WSClient(new Service().setWSDL(`${endpoint}?wsdl`)),
    ];
    for (const client of clients)
      expect(await client.request('getPrice', 'milk')).toMatchItem({ price: 4.5 });
  });
});

test('a client can be made before its service, says that it is missing, and works once it is there', async () => {
  const mock = await rig.mock({ fallback: 'sample' });
  const client = new WSClient(mock.wsdlUrl);
  await mock.stop();
  await expect(client.request('getPrice', 'milk')).rejects.toThrow(
    'Does the service exist yet, and is it running?',
  );
  await mock.start();
  expect(await client.request('getPrice', 'milk')).toMatchItem({ price: expect.any(Number) });
});

test('headers and the port are set for all calls, or for some', async () => {
  const partner = await rig.partner({ body: priceReply() });
  const client = rig.client(partner, { headers: { 'X-Shop': 'a', 'X-Try': '1' } });
  await client.with({ headers: { 'x-try': '2' }, port: 'Soap12' }).request('getPrice', 'milk');
  await client.request('getPrice', 'milk');
  await client.with({ headers: { SOAPAction: '"other"' } }).request('getPrice', 'milk');
  expect(partner.seen.map(({ headers }) => headers)).toMatchObject([
    { 'x-shop': 'a', 'x-try': '2', 'content-type': expect.stringContaining('application/soap+xml') },
    { 'x-shop': 'a', 'x-try': '1', soapaction: '"urn:store:getPrice"' },
    { soapaction: '"other"' },
  ]);
});

test('a timeout fails the call, names the option and closes the connection', async () => {
  const server = await rig.silentServer();
  const client = rig.client(server);
  const error = await failureOf(client.with({ timeout: 20 }).request('getPrice', 'milk'));
  expect(error).toBeInstanceOf(TimeoutError);
  expect(error.message).toBe(`${server.url}/ did not answer within 20 ms (the timeout option).`);
  expect(client.trace.messages).toMatchObject([{ outcome: 'aborted' }]);
  expect(client.trace.inFlight).toEqual([]);
});

test('a signal ends a call with its reason, also while the reply or the contract is coming', async () => {
  const server = await rig.silentServer();
  for (const client of [rig.client(server), new WSClient(`${server.url}?wsdl`)]) {
    const controller = new AbortController();
    const call = failureOf(client.with({ signal: controller.signal }).request('getPrice', 'milk'));
    const outgoing = await server.next();
    outgoing.write('<');
    controller.abort(new Error('enough'));
    expect((await call).message).toBe('enough');
    await once(outgoing, 'close');
    await expect(client.with({ signal: controller.signal }).request('getPrice', 'milk')).rejects.toThrow(
      'enough',
    );
  }
});

test.each([
  ['its own trace', {}],
  ['a shared trace', { trace: new Trace() }],
])('many calls of a client with %s share a signal, and leave nothing on it', async (_, options) => {
  const partner = await rig.partner(() => ({ body: priceReply() }));
  const { signal } = new AbortController();
  const client = new WSClient(STORE, { endpoint: partner.url, signal, ...options });
  const stderr = jest.spyOn(process.stderr, 'write');
  await Promise.all(Array.from({ length: 20 }, () => client.request('getPrice', 'milk')));
  const printed = stderr.mock.calls.join();
  stderr.mockRestore();
  expect(getEventListeners(signal, 'abort')).toEqual([]);
  expect(printed).not.toContain('MaxListenersExceededWarning');
});

test('calls at the same time each get their own reply', async () => {
  const partner = await rig.partner(({ body }) => ({
    body: priceReply(/name>(\d+)/.exec(String(body))?.[1]),
  }));
  const client = rig.client(partner);
  const numbers = [...Array(40).keys()];
  const replies = await Promise.all(numbers.map((number) => client.request('getPrice', String(number))));
  expect(replies.map(({ value }) => value)).toEqual(numbers.map((price) => ({ price })));
  for (const price of numbers)
    expect(client).toHaveMessage({ body: { price }, answers: { body: { name: `${price}` } } });
});

describe('validation', () => {
  test('a sloppy reply is decoded, and toBeValid lists every violation', async () => {
    const body = '<orderResponse xmlns="urn:store"><total>lots</total><extra>1</extra></orderResponse>';
    const client = rig.client(await rig.partner({ body: envelope(body) }));
    const reply = await client.request('order', 'Ana', MILK);
    expect(reply.value).toMatchObject({ total: 'lots', extra: '1' });
    for (const subject of [reply, client, client.trace.messages[1]]) {
      expect(subject).not.toBeValid();
      const { message } = await failureOf(() => expect(subject).toBeValid());
      expect(message).toContain('#2 Store -> client order response breaks its contract:');
      for (const path of ['total', 'extra', 'orderId']) expect(message).toContain(`\n  ${path}: `);
    }
    expect(client.trace.messages[0]).toBeValid();
  });

  test('an empty trace is not called valid', () => {
    expect(() => expect(new WSMock('store', STORE)).toBeValid()).toThrow('nothing to call valid');
  });

  test('something invalid can be sent on purpose', async () => {
    const partner = await rig.partner({ status: 202 });
    await rig.client(partner).with({ validate: false }).request('restock', { quantity: 'many' });
    expect(String(partner.seen[0]?.body)).toMatch(/quantity>many</);
  });
});
