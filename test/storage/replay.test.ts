import { writeFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { Interceptor, RSClient, RSMock, Service, WSClient, WSMock, type Trace } from 'choreo-rehearsal';
import { echoWsdl } from '../support/small-wsdl';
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

  test('a live trace tells requests apart by their secrets, and lets other secrets pass', async () => {
    let count = 0;
    const listener: RequestListener = (_request, reply) =>
      reply.writeHead(201, JSON_TYPE).end(`{"id":${++count}}`);
    const { live } = await record(contract, listener, async (url) => {
      for (const password of ['first-password', 'second-password']) await login(url, { password });
    });
    await using mock = await replaying(contract, live);

    expect(await (await login(mock.url, { password: 'second-password' })).json()).toEqual({ id: 2 });
    expect(await (await login(mock.url, { password: 'another' })).json()).toEqual({ id: 1 });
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
