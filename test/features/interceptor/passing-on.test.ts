import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { createClientAsync } from 'soap';
import { Interceptor, MockResponse, Service, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { send } from '../../support/soap-rig';
import {
  failureOf,
  PATIENTLY,
  postHead,
  priceReply,
  priceRequest,
  sendRaw,
  StoreRig,
} from '../../support/store-rig';

const rig = new StoreRig();

test("the soap package's client reaches its server through it, and all is recorded, decoded", async () => {
  const server = await rig.soapServer();
  const interceptor = rig.stopping(new Interceptor());
  await interceptor
    .intercept()
    .from('shop')
    .to(new Service(`${server.url}?wsdl`));
  const client = await createClientAsync(interceptor.wsdlUrl);
  const getPrice = client.getPriceAsync as (request: object) => Promise<unknown[]>;
  expect((await getPrice({ name: 'milk' }))[0]).toEqual({ price: 4.5 });
  await expect(getPrice({ name: 'gold' })).rejects.toThrow('Not sold here');
  expect(interceptor.trace.toString()).toBe(
    `#1 shop -> Store getPrice { name: "milk" }
#2 Store -> shop getPrice response { price: 4.5 }
#3 shop -> Store getPrice { name: "gold" }
#4 Store -> shop getPrice fault 500 { code: "Client", reason: "Not sold here", name: "UnknownProduct", detail: { name: "gold" } }`,
  );
  expect(interceptor.getInterceptedMessages().map(({ value }) => value)).toEqual(server.calls);
});

test.each(['streaming', 'with a fault in wait'])('bytes and headers pass unchanged, %s', async (mode) => {
  const reply = Buffer.from(`\ufeff${priceReply()}\r\n<!-- é -->`, 'utf16le');
  const partner = await rig.partner({
    status: 203,
    headers: { 'set-cookie': ['a=1; Domain=x', 'b=2'] },
    body: reply,
  });
  const interceptor = await rig.interceptor({ url: `${partner.url}/a%2Fb` });
  if (mode !== 'streaming') interceptor.on({ kind: 'fault' }).drop();
  const request = Buffer.from(priceRequest('pão'), 'latin1');
  const got = await send(`${interceptor.url}?x=%20&x=a//b`, request, {
    SOAPAction: '"a"',
    'X-Twice': ['1', '2'],
  });
  expect(got).toMatchObject({
    status: 203,
    body: reply,
    headers: { 'set-cookie': ['a=1; Domain=x', 'b=2'] },
  });
  expect(partner.seen).toMatchObject([{ url: '/a%2Fb?x=%20&x=a//b', body: request }]);
  expect(partner.seen[0]?.rawHeaders).toContain('SOAPAction');
  expect(partner.seen[0]?.headers).toEqual({
    ...{ host: new URL(interceptor.url).host, connection: 'close', soapaction: '"a"', 'x-twice': '1, 2' },
    ...{ 'content-type': 'text/xml', 'content-length': String(request.length) },
  });
  expect(interceptor.trace.messages.map(({ raw }) => raw)).toEqual([request, reply]);
});

test('a reply that came in many pieces is recorded whole, and as one buffer', async () => {
  const body = Array.from({ length: 50_000 }, (_, index) => index).join();
  const interceptor = await rig.interceptor(await rig.partner({ body }));

  await send(interceptor.url, priceRequest());

  const reply = await interceptor.trace.waitFor({ status: 200 }, PATIENTLY);
  expect(reply.raw.toString()).toBe(body);
  expect(reply.raw).toBe(reply.raw);
});

test('a header that Connection names is not passed on, in either direction', async () => {
  const hop = { connection: 'x-hop', 'x-hop': '1', 'x-stay': '1' };
  const partner = await rig.partner({ headers: hop, body: priceReply() });
  const { headers } = await send((await rig.interceptor(partner)).url, priceRequest(), hop);
  for (const passed of [headers, partner.seen[0]!.headers]) {
    expect(passed['x-stay']).toBe('1');
    expect(JSON.stringify(passed)).not.toContain('x-hop');
  }
});

test('a POST that holds back its body until 100 Continue completes, and is recorded once', async () => {
  const interceptor = await rig.interceptor(await rig.soapServer());
  const headers = { expect: '100-continue', 'content-type': 'text/xml' };
  const request = http.request(interceptor.url, { method: 'POST', agent: false, headers });
  await once(request, 'continue');
  const [reply] = (await once(request.end(priceRequest()), 'response')) as [http.IncomingMessage];
  expect(await text(reply)).toContain('4.5');
  expect(interceptor.trace.messages.map(({ kind }) => kind)).toEqual(['request', 'response']);
});

test('an HTTP/1.0 caller gets a chunked reply unchunked', async () => {
  const { url } = await rig.interceptor(await rig.partner({ body: priceReply() }));
  const head = postHead(url, `Content-Length: ${priceRequest().length}`).replace('HTTP/1.1', 'HTTP/1.0');
  expect((await sendRaw(url, head + priceRequest())).split('\r\n\r\n')[1]).toBe(priceReply());
});

test('it forwards only to its target, whatever host a request names', async () => {
  const [target, other] = [await rig.partner({}), await rig.partner({})];
  const { url } = await rig.interceptor(target);
  const { host } = new URL(other.url);
  for (const line of [
    `GET ${other.url}/a`,
    `GET //${host}/b`,
    `GET /\\${host}/c`,
    'GET /d',
    `CONNECT ${host}`,
  ])
    await sendRaw(url, `${line} HTTP/1.1\r\nHost: ${host}\r\nConnection: close\r\n\r\n`);
  expect(other.seen).toEqual([]);
  expect(target.seen.map((seen) => seen.url)).toEqual(['/a', `//${host}/b`, `/\\${host}/c`, '/d']);
});

test.each(['their own', 'one'])(
  'calls to a mock, through it or straight, are each there once in %s trace',
  async (kind) => {
    const trace = kind === 'one' ? new Trace() : undefined;
    const mock = (await rig.mock({ trace })).returnFor('getPrice', new MockResponse().replyWith(1));
    const interceptor = await rig.interceptor(mock, { trace });
    await Promise.all([mock, interceptor, mock, interceptor].map(({ url }) => send(url, priceRequest())));
    await rig.client(interceptor, { trace }).request('getPrice', 'milk');
    for (const recorder of [mock, interceptor]) {
      expect(recorder).toHaveMessage({ to: 'store', body: { name: 'milk' } }, 5);
      expect(recorder).toHaveMessage({ kind: 'response', body: { price: 1 } }, 5);
      expect(recorder.trace.inFlight).toEqual([]);
    }
  },
);

test.each(['mock', 'url'])(
  'equal requests at the same time are each recorded, with a %s as the target',
  async (kind) => {
    const trace = new Trace();
    const mock = await rig.mock({ fallback: 'sample', trace: kind === 'url' ? trace : undefined });
    const interceptor = await rig.interceptor(kind === 'url' ? { url: mock.url } : mock, { trace });
    const traceparent = `00-${'1'.repeat(32)}-${'1'.repeat(16)}-01`;
    const client = rig.client(interceptor, { trace, headers: { traceparent } });
    const lane = async (index: number): Promise<void> => {
      for (let call = 0; call < 5; call++)
        await (index % 2 === 0 ? send(interceptor.url, priceRequest()) : client.request('getPrice', 'milk'));
    };
    await Promise.all([...Array(20).keys()].map(lane));
    for (const recorder of [mock, interceptor]) {
      expect(recorder).toHaveMessage({}, 100);
      expect(recorder).toHaveMessage({ kind: 'response' }, 100);
    }
  },
);

describe('when things go wrong', () => {
  test('a target that is down gives 502, and a failed request', async () => {
    const interceptor = await rig.interceptor(await rig.closedServer());
    const refused = expect.stringContaining('refused the connection');
    expect(await send(interceptor.url, priceRequest())).toMatchObject({ status: 502, text: refused });
    expect(interceptor.trace.messages).toMatchObject([{ outcome: 'failed', note: refused }]);
  });

  test('a target that hangs up in mid-reply cuts the caller off too', async () => {
    const server = await rig.silentServer();
    const interceptor = await rig.interceptor(server);
    const call = failureOf(send(interceptor.url, priceRequest()));
    const outgoing = await server.next();
    outgoing.write('<half', () => outgoing.socket?.end());
    await call;
    expect(interceptor).toHaveMessage({ kind: /response|fault/, outcome: 'failed' });
  });

  test.each(['before', 'during'])('a caller that gives up %s the reply frees the target', async (when) => {
    const server = await rig.silentServer();
    const interceptor = await rig.interceptor(server);
    const request = http
      .request(interceptor.url, { method: 'POST', agent: false })
      .on('error', () => undefined);
    request.end(priceRequest());
    const outgoing = await server.next();
    if (when === 'during') {
      outgoing.write('<half');
      await once(request, 'response');
    }
    request.destroy();
    await once(outgoing, 'close');
    await interceptor.trace.settled({ quietFor: 0, ...PATIENTLY });
    expect(interceptor.trace.messages.at(-1)?.outcome).toBe('aborted');
  });

  test('stopping while the target has not answered closes both sides', async () => {
    const server = await rig.silentServer();
    const interceptor = await rig.interceptor(server);
    const call = failureOf(send(interceptor.url, priceRequest()));
    const closed = once(await server.next(), 'close');
    await interceptor.stop();
    await Promise.all([call, closed]);
    expect(interceptor.trace.inFlight).toEqual([]);
  });

  test('a reply that comes after a reset reaches its caller, and not the trace', async () => {
    const server = await rig.silentServer();
    const interceptor = await rig.interceptor(server);
    const call = send(interceptor.url, priceRequest());
    const outgoing = await server.next();
    interceptor.reset();
    outgoing.end(priceReply());
    expect([(await call).text, interceptor.trace.length]).toEqual([priceReply(), 0]);
  });

  test('a wrong or a second target is refused', async () => {
    await expect(new Interceptor().intercept().to({} as Service)).rejects.toThrow(
      "An interceptor's target is a Service",
    );
    const mock = await rig.mock();
    await expect((await rig.interceptor(mock)).intercept().to(mock)).rejects.toThrow(
      'An interceptor has one target.',
    );
  });
});
