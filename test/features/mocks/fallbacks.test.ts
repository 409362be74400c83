import { MockResponse, Trace, type WSClient } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { envelope, send, SOAP_12 } from '../../support/soap-rig';
import { MILK, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();

test("'sample' answers every operation of every binding, validly and the same each time", async () => {
  const mock = await rig.mock({ fallback: 'sample' });
  for (const port of ['Soap11', 'Soap12']) {
    const client = rig.client(mock, { port });
    const contract = await client.contract();
    for (const operation of contract.operations) {
      const reply = await client.request(operation.name, operation.sample('request'));
      expect(reply.value).toEqual(operation.oneWay ? {} : operation.sample('response'));
    }
    expect(client).toBeValid();
  }
  mock.verify();
});

test('a partial reply has the required rest filled in', async () => {
  const strict = (await rig.mock()).returnFor(
    'order',
    new MockResponse().replyWithPartial({ lines: [{ name: 'tea' }] }),
  );
  const sampling = await rig.mock({ fallback: 'sample' });
  sampling.returnFor(
    'order',
    new MockResponse().replyWith(() => ({ lines: [{ name: 'tea' }] })),
  );
  for (const mock of [strict, sampling]) {
    const reply = await rig.client(mock).request('order', 'Ana', MILK);
    expect(reply).toMatchItem({
      orderId: expect.any(String),
      lines: [{ name: 'tea', quantity: expect.any(Number) }],
    });
    expect(reply).toBeValid();
  }
  expect(() => sampling.returnFor('order', new MockResponse().replyWith({ totl: 1 }))).toThrow('"total"?');
});

describe('passTo', () => {
  test('passes on only what no stub takes, faults too', async () => {
    const real = await rig.soapServer();
    const mock = await rig.mock({ fallback: { passTo: real.url } });
    mock.returnFor('getPrice', new MockResponse().whenReceive('tea').replyWith(1));
    const client = rig.client(mock);
    expect(await client.request('getPrice', 'tea')).toMatchItem({ price: 1 });
    expect(await client.request('getPrice', 'milk')).toMatchItem({ price: 4.5 });
    await expect(client.request('getPrice', 'gold')).rejects.toMatchObject({ reason: 'Not sold here' });
    expect(real.calls).toEqual([{ name: 'milk' }, { name: 'gold' }]);
    mock.verify();
  });

  test('reports a service that is down', async () => {
    const mock = await rig.mock({ fallback: { passTo: (await rig.closedServer()).url } });
    await expect(rig.client(mock).request('getPrice', 'milk')).rejects.toThrow('refused the connection');
    expect(() => mock.verify()).toThrow('refused the connection');
  });
});

describe('replay', () => {
  const card = { number: '4111', password: 'first' };

  async function recording(): Promise<Trace> {
    const client = rig.client(await rig.soapServer());
    await client.request('getPrice', 'milk');
    await client.exchange('getPrice', 'gold');
    await client.request('order', 'Ana', MILK, card);
    await client.request('order', 'Ana', MILK, card);
    await client.request('restock', 'milk', 1);
    return client.trace;
  }

  async function orderId(client: WSClient, customer = 'Ana'): Promise<string> {
    const reply = await client.request('order', customer, MILK, { ...card, password: 'second' });
    return reply.getChild('orderId').getContent();
  }

  test('answers from a file by meaning, in turn, and starts again after a reset', async () => {
    const file = rig.files({ 'store.jsonl': '' });
    await (await recording()).save(file);
    const mock = await rig.mock({ fallback: { replay: file } });
    const client = rig.client(mock);
    const body = '<z:getPrice xmlns:z="urn:store">\n <z:name><![CDATA[milk]]></z:name></z:getPrice>';
    const { text } = await send(mock.url, envelope(body, { version: SOAP_12 }), {
      'content-type': 'application/soap+xml',
    });
    expect(text).toMatch(new RegExp(`${SOAP_12}.*price>4.5<`));
    await expect(client.request('getPrice', 'gold')).rejects.toMatchObject({
      code: 'Client',
      detail: { name: 'gold' },
    });
    expect([await orderId(client), await orderId(client), await orderId(client)]).toEqual(['o3', 'o4', 'o4']);
    await client.request('restock', 'milk', 1);
    mock.verify();
    mock.reset();
    expect(await orderId(client)).toBe('o3');
  });

  test('shows the closest recorded request, and can ignore a field', async () => {
    const replay = await recording();
    await expect(orderId(rig.client(await rig.mock({ fallback: { replay } })), 'Bia')).rejects.toThrow(
      /Nor is it in the trace to replay.*body.customer\s+expected "Ana"\s+received "Bia"/s,
    );
    expect(
      await orderId(rig.client(await rig.mock({ fallback: { replay, ignore: ['customer'] } })), 'Bia'),
    ).toBe('o3');
  });

  test('does not turn a recorded error page into a success', async () => {
    const client = rig.client(await rig.partner({ status: 503, body: 'Busy' }));
    await client.exchange('restock', 'milk', 1);
    const mock = await rig.mock({ fallback: { replay: client.trace } });
    await expect(rig.client(mock).request('restock', 'milk', 1)).rejects.toThrow(/HTTP 503.*Busy/s);
  });

  test('refuses a trace with no replies', async () => {
    await expect(rig.mock({ fallback: { replay: Trace.from([]) } })).rejects.toThrow('has no replies');
  });
});
