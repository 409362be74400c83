import { writeFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { Interceptor, RSClient, RSMock, Service, WSClient, WSMock, Trace } from 'choreo-rehearsal';
import { echoWsdl } from '../../support/small-wsdl';
import { serve, useFolder } from './support';

const VAULT = path.join(__dirname, 'fixtures/vault.yaml');
const JSON_TYPE = { 'content-type': 'application/json' };
const at = useFolder();

/** Records what `call` does to a service, and gives the live trace and its file. */
async function record(
  contract: string | undefined,
  listener: RequestListener,
  call: (url: string) => Promise<unknown>,
): Promise<{ live: Trace; file: string }> {
  using service = await serve(listener);
  await using tap = await new Interceptor().intercept().to(new Service(contract, { endpoint: service.url }));
  await call(tap.url);
  await tap.trace.settled();
  await tap.trace.save(at('trace.jsonl'));
  return { live: tap.trace, file: at('trace.jsonl') };
}

function replaying(contract: string | undefined, replay: Trace | string): Promise<RSMock> {
  const options = { fallback: { replay } };
  return (contract ? new RSMock('vault', contract, options) : new RSMock('vault', options)).start();
}

function login(url: string, body: object = {}): Promise<Response> {
  return fetch(`${url}/login`, { method: 'POST', headers: JSON_TYPE, body: JSON.stringify(body) });
}

describe.each([
  ['with a contract', VAULT],
  ['without a contract', undefined],
])('%s', (_, contract) => {
  const NUMBERS =
    '"id":1234567890123456789,"more":[1.0,1e400,-0,1E+2,0.1234567890123456789012,{"n":9007199254740993}],"text":"9007199254740993"';

  test.each([
    ['as it is', `{ ${NUMBERS} }\n`, false],
    ['compressed', `{${NUMBERS}}`, true],
  ])('a body that was sent %s comes back byte for byte', async (__, body, zips) => {
    const headers = { ...JSON_TYPE, ...(zips && { 'content-encoding': 'gzip' }) };
    const listener: RequestListener = (_request, reply) =>
      reply.writeHead(201, headers).end(zips ? gzipSync(body) : body);
    for (const recording of Object.values(await record(contract, listener, login))) {
      await using mock = await replaying(contract, recording);
      expect(await (await login(mock.url)).text()).toBe(body);
    }
  });

  test('numbers come back as they came beside a secret', async () => {
    const body = `{${NUMBERS},"token":"tk_QWERTY"}`;
    const { file } = await record(
      contract,
      (_request, reply) => reply.writeHead(201, JSON_TYPE).end(body),
      login,
    );
    await using mock = await replaying(contract, file);

    const replayed = await (await login(mock.url)).text();
    expect(replayed).toContain(NUMBERS);
    expect(replayed).not.toMatch(/redacted|QWERTY/);
  });

  test('every secret of a reply gets a stand-in that is valid, and the same each time', async () => {
    const session = {
      token: 'tk_QWERTY',
      refreshToken: '0b0e2f0e-7c1a-4a57-9d55-0c5f6f1b2a3c',
      pin: 739_184,
      secret: 'beta-two',
      credentials: { codes: ['aa-1', 'bb-2', 'cc-3'], expires: '2031-01-01T00:00:00Z' },
      link: 'https://vault.example.com/reset?token=tk_QWERTY&lang=pt',
    };
    const headers = {
      'set-cookie': 'SID=0a1b2c3d',
      location: session.link,
      'x-api-key': session.refreshToken,
    };
    const listener: RequestListener = (_request, reply) =>
      reply.writeHead(201, { ...JSON_TYPE, ...headers }).end(JSON.stringify(session));
    await using mock = await replaying(contract, (await record(contract, listener, login)).file);
    await using client = new RSClient(contract, { endpoint: mock.url });

    const reply = await client.post('/login', {});
    const link = /^https:\/\/vault\.example\.com\/reset\?token=\w+&lang=pt$/;
    expect(JSON.stringify([reply.headers, reply.body.value])).not.toMatch(/redacted|QWERTY|0a1b2c3d/);
    expect(reply.headers.location).toMatch(link);
    expect(String(reply.headers['set-cookie'])).toMatch(/^\w+=\w+/);
    expect(reply.headers['x-api-key']).toBeDefined();
    expect(reply.body.value).toMatchObject({ link: expect.stringMatching(link) as string });
    expect(client.trace.messages.flatMap(({ violations }) => violations)).toEqual([]);
    expect((await client.post('/login', {})).body.value).toEqual(reply.body.value);
  });

  test('an XML reply gets stand-ins too', async () => {
    const xml = '<session><token>tk_QWERTY</token><pin>739184</pin></session>';
    const listener: RequestListener = (_request, reply) =>
      reply.writeHead(201, { 'content-type': 'application/xml' }).end(xml);
    await using mock = await replaying(contract, (await record(contract, listener, login)).file);

    const token = contract ? 'tk_[A-Z]{6}' : '\\w+';
    expect(await (await login(mock.url)).text()).toMatch(
      new RegExp(`<session><token>${token}</token><pin>\\d+</pin></session>`),
    );
  });

  test('a live trace tells requests apart by their secrets, and does not guess for another secret', async () => {
    let count = 0;
    const listener: RequestListener = (_request, reply) =>
      reply.writeHead(201, JSON_TYPE).end(`{"id":${++count}}`);
    const { live } = await record(contract, listener, async (url) => {
      for (const password of ['first-password', 'second-password']) await login(url, { password });
    });
    await using mock = await replaying(contract, live);

    expect(await (await login(mock.url, { password: 'second-password' })).json()).toEqual({ id: 2 });
    expect((await login(mock.url, { password: 'another' })).status).toBe(501);
  });
});

const bytesOf = async (url: string): Promise<Buffer> => Buffer.from(await (await fetch(url)).arrayBuffer());
const amounts = Array.from({ length: 100 }, (_, index) => 4_100_000_000_000_000 + index * 7919);

test.each([
  ['application/json', '{"errors":{"password":["can\'t be blank"],"title":["can\'t be blank"]}}'],
  ['application/json', JSON.stringify({ amounts, balanceWei: 4_539_578_763_621_486 })],
  ['application/json', '{"text":"The name was [redacted] by the court"}'],
  ['text/html', '<script>var token = getToken(); send({password: field.value})</script>'],
  ['text/javascript', 'const token = await fetchIt();'],
])('an ordinary reply of %s comes back as it came: %s', async (type, body) => {
  const listener: RequestListener = (_request, reply) =>
    reply.writeHead(200, { 'content-type': type }).end(body);
  for (const recording of Object.values(await record(undefined, listener, bytesOf))) {
    await using mock = await replaying(undefined, recording);
    expect(String(await bytesOf(mock.url))).toBe(body);
  }
});

test('binary data keeps every byte but its secret, also when it is saved again', async () => {
  const pdf = '%PDF \xff\xfe\x80 password=Zq8mK2pLw9Xv \n\xc8\x00\xff';
  const listener: RequestListener = (_request, reply) =>
    reply.writeHead(200, { 'content-type': 'application/pdf' }).end(Buffer.from(pdf, 'latin1'));
  const { file } = await record(undefined, listener, bytesOf);
  await (await Trace.load(file)).save(at('again.jsonl'));
  for (const recording of [file, at('again.jsonl')]) {
    await using mock = await replaying(undefined, recording);
    const replayed = (await bytesOf(mock.url)).toString('latin1');
    expect(replayed).not.toBe(pdf);
    expect(replayed.replace(/=\w+/, '=Zq8mK2pLw9Xv')).toBe(pdf);
  }
});

test('a live trace changes nothing', async () => {
  const body = '{ "token": "Zq8mK2pLw9Xv", "text": "[redacted]" }';
  const listener: RequestListener = (_request, reply) =>
    reply.writeHead(200, { 'x-name': '[redacted]' }).end(body);
  await using mock = await replaying(undefined, (await record(undefined, listener, bytesOf)).live);

  const reply = await fetch(mock.url);
  expect([reply.headers.get('x-name'), await reply.text()]).toEqual(['[redacted]', body]);
});

describe('requests that look the same in a file', () => {
  const price = async (url: string, token: string): Promise<string> =>
    String(await bytesOf(`${url}/p?token=${token}`));
  const recordPrices = async (tokens: string[], prices: string[]): Promise<string> => {
    const listener: RequestListener = (_request, reply) =>
      reply.writeHead(200, JSON_TYPE).end(prices.shift());
    const ask = async (url: string): Promise<void> => {
      for (const token of tokens) await price(url, token);
    };
    return (await record(undefined, listener, ask)).file;
  };

  test('are refused if they differed and so did their replies, unless the field is ignored', async () => {
    const replay = await recordPrices(['BTC', 'ETH'], ['90000', '3000']);
    await using mock = await replaying(undefined, replay);
    await using inTurn = await new RSMock('m', { fallback: { replay, ignore: ['query.token'] } }).start();

    expect(await price(mock.url, 'ETH')).not.toContain('90000');
    expect(() => mock.verify()).toThrow(/differ only in query\.token, which is hidden.*"!query\.token"/s);
    expect([await price(inTurn.url, 'a'), await price(inTurn.url, 'b')]).toEqual(['90000', '3000']);
  });

  test.each([
    [
      ['BTC', 'BTC'],
      ['1', '2'],
    ],
    [
      ['BTC', 'ETH'],
      ['1', '1'],
    ],
  ])('are answered in turn if %j got %j', async (tokens, prices) => {
    await using mock = await replaying(undefined, await recordPrices(tokens, [...prices]));
    expect([await price(mock.url, 'a'), await price(mock.url, 'a')]).toEqual(prices);
  });
});

test('a marker in a recorded request stands for anything in its own place, and for nothing else', async () => {
  const requests = [
    { operation: 'POST /reset/[redacted]', value: { user: 'ana' } },
    { operation: 'POST /login', value: { note: 'use [redacted] today', pin: '[redacted]' } },
    { operation: 'POST /login', value: { note: 'plain', pin: 1 } },
    { operation: 'POST /login', value: { '[redacted] 1': true } },
  ];
  const lines = requests.flatMap(({ operation, value }, index) => [
    { id: 2 * index + 1, kind: 'request', operation, body: { name: 'body', value } },
    { id: 2 * index + 2, kind: 'response', answers: 2 * index + 1, status: 200 + index },
  ]);
  const file = [{ format: 'rehearsal-trace', version: 1 }, ...lines, { end: true }];
  writeFileSync(at('trace.jsonl'), file.map((line) => JSON.stringify(line)).join('\n'));
  await using mock = await replaying(undefined, at('trace.jsonl'));
  await using client = new RSClient(undefined, { endpoint: mock.url });
  const statusOf = async (target: string, body: object): Promise<number> =>
    (await client.post(target, body)).status;

  expect(await statusOf('/reset/abc123', { user: 'ana' })).toBe(200);
  expect(await statusOf('/login', { note: 'use abc123 today', pin: 4321 })).toBe(201);
  expect(await statusOf('/login', { note: 'plain', pin: 1 })).toBe(202);
  expect(await statusOf('/login', { abc123: true })).toBe(203);
  expect(await statusOf('/reset/abc123/all', { user: 'ana' })).toBeGreaterThan(400);
  expect(await statusOf('/reset/abc123', { user: 'ben' })).toBeGreaterThan(400);
  expect(await statusOf('/login', { note: 'use abc123 never', pin: 4321 })).toBeGreaterThan(400);
  expect(() => mock.verify()).toThrow(/body\.user\s+expected "ana"\s+received "ben"/);
});

test('a number that was a secret gets a number as its stand-in, and spoils no other number', async () => {
  const body = '{"id":1234567890123456789,"price":1.0,"cardNumber":4242424242424242}';
  const { file } = await record(
    undefined,
    (_request, reply) => reply.writeHead(201, JSON_TYPE).end(body),
    login,
  );
  await using mock = await replaying(undefined, file);

  expect(await (await login(mock.url)).text()).toBe(body.replace('4242424242424242', '4111111111111111'));
});

test('a SOAP reply, its header blocks and a fault get stand-ins that fit the schema', async () => {
  const key = `<xs:simpleType name="Key"><xs:restriction base="xs:string"><xs:pattern value="K-[0-9]{5}"/></xs:restriction></xs:simpleType>`;
  const fields = `<xs:element name="id" type="xs:long"/><xs:element name="pin" type="xs:int"/><xs:element name="apiKey" type="a:Key"/><xs:element name="secret" type="xs:hexBinary"/>`;
  const wsdl = at('echo.wsdl');
  writeFileSync(wsdl, echoWsdl(fields, { schema: `${key}<xs:element name="sessionToken" type="a:Key"/>` }));
  const envelope = (body: string): string =>
    `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Header><sessionToken xmlns="urn:a">K-77777</sessionToken><password xmlns="urn:b">hunter-two</password></s:Header><s:Body>${body}</s:Body></s:Envelope>`;
  const replies = [
    '<order xmlns="urn:a"><id>1234567890123456789</id><pin>739184</pin><apiKey>K-12345</apiKey><secret>CAFE</secret></order>',
    '<s:Fault><faultcode>s:Client</faultcode><faultstring>See https://x.example.com/?token=abcdef123</faultstring><detail><password>hunter-two</password></detail></s:Fault>',
  ].map(envelope);
  const input = { id: 1, pin: 555_123, apiKey: 'K-00001', secret: Buffer.from('ab') };
  const callTwice = async (endpoint: string): Promise<Trace> => {
    await using client = new WSClient(wsdl, { endpoint });
    await client.exchange('echo', input);
    await client.exchange('echo', input);
    return client.trace;
  };
  const listener: RequestListener = (_request, reply) =>
    reply.writeHead(replies.length === 2 ? 200 : 500, { 'content-type': 'text/xml' }).end(replies.shift());
  const { file } = await record(wsdl, listener, callTwice);
  await using mock = await new WSMock('echo', wsdl, { fallback: { replay: file } }).start();

  const [, reply, , fault] = await callTwice(mock.url);
  expect(reply?.body?.value).toMatchObject({ id: '1234567890123456789' });
  expect(Object.keys(reply?.soapHeaders ?? {})).toEqual(['sessionToken', 'password']);
  expect([reply?.violations, fault?.violations, fault?.kind]).toEqual([[], [], 'fault']);
  expect(`${String(reply?.raw)}${String(fault?.raw)}`).not.toMatch(/redacted|K-77777|hunter/);
});
