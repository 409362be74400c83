import { gzipSync } from 'node:zlib';
import {
  injectMutant,
  Interceptor,
  messageMutants,
  never,
  RSClient,
  RSMock,
  Service,
  Trace,
  type Contract,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import {
  attributesOf,
  ENVELOPE_TYPE,
  inboxContract,
  MODES,
  ORDER,
  PAID,
  PLACED,
  send,
  structured,
  stub,
} from './cloud-event-rig';
import { recorder, saved, serve } from './rest-rig';

describe.each(MODES)('a %s CloudEvent with no contract', (_, event) => {
  test('goes by its type and by its route, also when the trace is stored', async () => {
    await using service = await recorder(202);
    await using interceptor = await new Interceptor().intercept().to(service.url);
    const coming = interceptor.trace.waitFor({ operation: PLACED });
    const sent = event(PLACED, ORDER);
    await send(`${interceptor.url}/events/17?key=a`, sent);
    const file = saved({ 'trace.jsonl': '' });
    await interceptor.trace.save(file);

    expect((await coming).body?.value).toEqual(ORDER);
    expect(service.seen[0]?.body.toString()).toBe(sent.body);
    for (const trace of [interceptor.trace, await Trace.load(file)]) {
      expect(trace.messages.map(({ operation }) => operation)).toEqual([PLACED, PLACED]);
      for (const operation of [PLACED, 'POST /events/17', 'post /events/{key}', /^POST/]) {
        expect(trace).toHaveMessage({ operation, body: ORDER }, 1);
        expect(trace).toHaveMessage({ operation, status: 202 }, 1);
      }
      expect(trace).not.toHaveMessage({ operation: 'com.shop.customer.left' });
      expect(() => expect(trace).not.toHaveMessage({ operation: 'com.shop.order.plcaed' })).toThrow(
        `Did you mean "${PLACED}"?`,
      );
    }
  });

  test('keeps its attributes when it is altered', async () => {
    await using service = await recorder(202);
    await using interceptor = await new Interceptor().intercept().to(service.url);
    interceptor.on({ operation: PLACED }).alter((order) => ({ ...(order as object), total: 0 }));
    const { body, headers } = event(PLACED, ORDER);
    await send(interceptor.url, { method: 'POST', body, headers } as RequestInit);

    expect(service.seen[0]?.body.toString()).toBe((body as string).replace('"total":12', '"total":0'));
    expect(service.seen[0]?.headers).toMatchObject(headers as object);
  });

  test('is replayed by its type and data, whatever its id', async () => {
    await using real = await new RSMock('inbox').start();
    real.returnFor('POST /', stub(202), stub(201).whenMessage({ operation: PLACED }));
    for (const type of [PLACED, PAID]) await send(real.url, event(type, ORDER));
    const file = saved({ 'trace.jsonl': '' });
    await real.trace.save(file);
    await using mock = await new RSMock('inbox', { fallback: { replay: file } }).start();

    expect(await send(mock.url, event(PAID, ORDER))).toBe(202);
    expect(await send(mock.url, event(PLACED, ORDER))).toBe(201);
    expect(await send(mock.url, event(PLACED, { order: 8 }))).toBe(501);
  });
});

test.each([
  ['labelled as plain JSON', () => structured(PLACED, ORDER, 'application/json'), ORDER],
  ['with no data', () => structured(PLACED, undefined), undefined],
  [
    'with bytes',
    () => ({
      ...structured(PLACED, 0),
      body: JSON.stringify({ ...attributesOf(PLACED), data_base64: 'AQI=' }),
    }),
    Buffer.from([1, 2]),
  ],
  [
    'in gzip',
    () => ({
      method: 'POST',
      headers: { 'content-type': ENVELOPE_TYPE, 'content-encoding': 'gzip' },
      body: gzipSync(structured(PLACED, ORDER).body as string),
    }),
    ORDER,
  ],
])('an envelope %s is read', async (_, event, data) => {
  await using mock = await new RSMock('inbox').returnFor('POST /', stub(202)).start();

  expect(await send(mock.url, event())).toBe(202);
  expect(mock.trace.messages[0]?.operation).toBe(PLACED);
  expect(mock.trace.messages[0]?.body?.value).toEqual(data);
});

test('a route with a word for an id matches by its template', async () => {
  await using service = await recorder(202);
  await using interceptor = await new Interceptor().intercept().to(service.url);
  await send(`${interceptor.url}/topics/orders`, structured(PLACED, ORDER));

  expect(interceptor).toHaveMessage({ operation: 'POST /topics/{name}', path: { name: 'orders' } }, 1);
  expect(interceptor).toHaveMessage({ operation: 'POST /topics/{name}', status: 202 }, 1);
});

test('an event is not said to be absent while a call that may set it off is in flight', async () => {
  const trace = new Trace();
  await using silent = await serve(() => {});
  await using toShop = await new Interceptor({ trace })
    .intercept()
    .to(new Service({ name: 'shop', endpoint: silent.url }));
  await using toInbox = await new Interceptor({ trace })
    .intercept()
    .from('shop')
    .to(new Service({ name: 'inbox', endpoint: silent.url }));
  fetch(toShop.url).catch(() => 'it is never answered');
  await trace.waitFor({ to: 'shop' });

  expect(() => expect(toInbox).not.toHaveMessage({ operation: PLACED })).toThrow('in flight');
});

test('a batch is one call to its route, and its body lists the envelopes', async () => {
  await using mock = await new RSMock('inbox').start();
  mock.returnFor('POST /events', stub(202));
  const batch = [PLACED, PAID].map((type) => ({ ...attributesOf(type), data: ORDER }));
  const headers = { 'content-type': 'application/cloudevents-batch+json' };

  expect(await send(`${mock.url}/events`, { method: 'POST', headers, body: JSON.stringify(batch) })).toBe(
    202,
  );
  expect(mock.trace.messages[0]).toMatchObject({ operation: 'POST /events', body: { value: batch } });
});

test('a reply that is an envelope shows its data in the trace, and reaches a caller and a replay whole', async () => {
  const envelope = { ...attributesOf(PAID), data: { receipt: 'r-1', password: 'hunter2-hunter2' } };
  await using service = await recorder(200, ENVELOPE_TYPE, JSON.stringify(envelope));
  await using interceptor = await new Interceptor().intercept().to(service.url);
  interceptor.on({ kind: 'response' }).alter((data) => ({ ...(data as object), receipt: 'r-2' }));
  const client = new RSClient({ endpoint: interceptor.url });
  const { body } = await client.get('/next');
  const file = saved({ 'trace.jsonl': '' });
  await client.trace.save(file);
  await using mock = await new RSMock('inbox', { fallback: { replay: file } }).start();
  const expected = { ...envelope, data: { receipt: 'r-2' } };

  expect(body.value).toMatchObject(expected);
  expect(client.trace).toHaveMessage({ operation: 'GET /next', status: 200, body: { receipt: 'r-2' } });
  expect(await (await fetch(`${mock.url}/next`)).json()).toMatchObject(expected);
});

describe('with a contract', () => {
  let inbox: Contract;
  beforeAll(async () => {
    inbox = await inboxContract();
  });

  test('the envelope is validated, and the operation keeps its name beside the type', async () => {
    await using service = await recorder(202);
    await using interceptor = await new Interceptor()
      .intercept()
      .to(new Service(inbox.source, { endpoint: service.url }));
    interceptor.on({ operation: PAID }).fail(409);
    await send(`${interceptor.url}/events`, structured(PLACED, { ...ORDER, total: 13 }));
    const [request] = interceptor.trace.messages;

    expect(await send(`${interceptor.url}/events`, structured(PAID, { receipt: 'r' }))).toBe(409);
    expect(request?.operation).toBe(PLACED);
    expect(request?.violations).toMatchObject([{ path: 'body.data.total' }]);
    for (const operation of ['receive', 'POST /events', PLACED]) {
      expect(interceptor).toHaveMessage({ operation, body: { order: 7 } }, 1);
      expect(interceptor).toHaveMessage({ operation, status: 202 }, 1);
      expect(interceptor).not.toSatisfyRule(never({ operation }));
    }
    expect(() => expect(interceptor).not.toHaveMessage({ operation: 'receive', body: { data: {} } })).toThrow(
      'Leave "data" out',
    );
    expect(() => expect(interceptor).not.toHaveMessage({ operation: 'com.shop.left' })).toThrow(
      'no contract has an operation "com.shop.left"',
    );
  });

  test("a client's own trace shows the event", async () => {
    await using service = await recorder(202);
    const client = new RSClient(inbox, { endpoint: service.url });
    await client.request('receive', { body: { ...attributesOf(PLACED), data: ORDER } });

    expect(client.trace.messages.map(({ operation }) => operation)).toEqual([PLACED, PLACED]);
    expect(client).toHaveMessage({ operation: 'receive', body: ORDER }, 1);
    expect(client).toHaveMessage({ operation: 'receive', status: 202 }, 1);
  });

  test('a mutant changes the data of one type, within the contract', async () => {
    await using service = await recorder(202);
    const target = new Service(inbox.source, { endpoint: service.url });
    await using interceptor = await new Interceptor().intercept().from('shop').to(target);
    await send(`${interceptor.url}/events`, structured(PLACED, ORDER));
    const changes = messageMutants(interceptor).filter(({ operator }) => operator === 'change');
    injectMutant(interceptor, changes[1]!);
    await send(`${interceptor.url}/events`, structured(PLACED, ORDER));

    expect(changes.map(({ id }) => id.replace(/.* com/, 'com'))).toEqual([
      `${PLACED}: change order`,
      `${PLACED}: change total`,
    ]);
    expect(JSON.parse(String(service.seen[1]?.body))).toMatchObject({ type: PLACED, data: { total: 11 } });
  });
});
