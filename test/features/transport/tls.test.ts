import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { Interceptor, MockResponse, WSClient, type ClientTls } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { send } from '../../support/soap-rig';
import { priceRequest, STORE, StoreRig } from '../../support/store-rig';
import { issue } from './certificates';

const rig = new StoreRig();
const authority = issue('authority');
const serving = { ...issue('server', authority), ca: authority.cert };
const calling = { ...issue('caller', authority), ca: authority.cert };

/** The soap package's server, which wants a client certificate. */
async function secureServer(): Promise<{ url: string }> {
  const { url } = await rig.soapServer(https.createServer({ ...serving, requestCert: true }));
  return { url: url.replace('http:', 'https:') };
}

async function post(url: string, tls: ClientTls): Promise<string> {
  const request = https.request(url, {
    ...tls,
    method: 'POST',
    agent: false,
    headers: { 'content-type': 'text/xml' },
  });
  return await text(((await once(request.end(priceRequest()), 'response')) as [IncomingMessage])[0]);
}

test('a client fetches the contract and calls, with a private authority and its own certificate', async () => {
  const { url } = await secureServer();
  await using client = new WSClient(`${url}?wsdl`, { endpoint: url, tls: calling });
  expect(await client.request('getPrice', 'milk')).toMatchItem({ price: 4.5 });
});

test.each<[ClientTls, RegExp]>([
  [{ ...calling, ca: undefined }, /has a certificate that is not trusted .* Give its authority as tls\.ca\./],
  [{ ca: authority.cert }, /client certificate/],
  [{ ...calling, servername: 'other' }, /has a certificate for another name/],
])('a client says what the handshake lacks (%#)', async (tls, words) => {
  await expect(rig.client(await secureServer(), { tls }).request('getPrice', 'milk')).rejects.toThrow(words);
});

test('a client says when the server does not speak TLS', async () => {
  const url = (await rig.soapServer()).url.replace('http:', 'https:');
  await expect(rig.client({ url }).request('getPrice', 'milk')).rejects.toThrow('does not speak TLS');
});

test('a path instead of a certificate is refused', async () => {
  expect(() => new WSClient(STORE, { tls: { ca: './ca.pem' } })).toThrow(
    'tls.ca must be the PEM text itself',
  );
  await expect(rig.mock({ tls: { ...serving, key: 'key.pem' } })).rejects.toThrow(
    'tls.key must be the PEM text itself',
  );
  await expect(rig.mock({ tls: { cert: serving.cert } })).rejects.toThrow('tls needs a key and a cert');
});

test('a mock serves HTTPS to callers with a certificate, and to no others', async () => {
  const mock = (await rig.mock({ tls: serving })).returnFor('getPrice', new MockResponse().replyWith(2));
  await expect(post(mock.url, { ca: authority.cert })).rejects.toThrow();
  await expect(send(mock.url.replace('https:', 'http:'), priceRequest())).rejects.toThrow();
  expect(await post(mock.url, calling)).toContain('price>2<');
  await using client = new WSClient(mock.wsdlUrl, { tls: calling });
  expect(await client.request('getPrice', 'milk')).toMatchItem({ price: 2 });
  expect(mock).toHaveMessage({ operation: 'getPrice' }, 2);
});

test('an interceptor speaks TLS on both sides', async () => {
  const target = await secureServer();
  await using interceptor = await new Interceptor({ tls: serving, targetTls: calling })
    .intercept()
    .to(`${target.url}?wsdl`);
  expect(await post(interceptor.url, calling)).toContain('4.5');
  expect(interceptor).toHaveMessage({ kind: 'response', body: { price: 4.5 } });
});

test('an interceptor trusts no unknown authority, unless told to', async () => {
  const target = await secureServer();
  const { key, cert } = calling;
  const wary = await rig.interceptor(target, { targetTls: { key, cert } });
  expect((await send(wary.url, priceRequest())).text).toMatch(/not trusted.*targetTls\.ca/);
  const trusting = await rig.interceptor(target, { targetTls: { key, cert, rejectUnauthorized: false } });
  expect((await send(trusting.url, priceRequest())).status).toBe(200);
});

test('a mock passes calls on over TLS', async () => {
  const mock = await rig.mock({ fallback: { passTo: (await secureServer()).url, tls: calling } });
  expect((await send(mock.url, priceRequest())).text).toContain('4.5');
});
