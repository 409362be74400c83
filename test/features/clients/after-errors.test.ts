import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import { inspect } from 'node:util';
import { ConnectionError, ProtocolError, RSClient } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { issue } from '../transport/certificates';
import { useServers } from './use-servers';

const listen = useServers();
const authority = issue('authority');
const identity = issue('localhost', authority);
const tls = { ca: authority.cert };

test('after a certificate for another name, the next call is answered', async () => {
  const server = https.createServer(identity, (_, response) => response.end());
  await using client = new RSClient({ endpoint: `https://${await listen(server)}`, tls, timeout: 2000 });

  await expect(client.get('/', { headers: { host: 'other.test' } })).rejects.toThrow('for another name');

  expect((await client.get('/')).status).toBe(200);
});

describe.each([false, true])('a hang-up over TLS, with http2: %s,', (isHttp2) => {
  async function clientOf(serving, calling = {}) {
    const answer = (request, response) =>
      request.url === '/drop' ? (request.stream?.session ?? request.socket).destroy() : response.end();
    const options = { ...identity, ...serving };
    const server = isHttp2 ? http2.createSecureServer(options, answer) : https.createServer(options, answer);
    return new RSClient({
      endpoint: `https://${await listen(server)}`,
      http2: isHttp2,
      tls: { ...tls, ...calling },
    });
  }

  test('says nothing of a client certificate that was never asked for', async () => {
    await expect((await clientOf({})).get('/drop')).rejects.toThrow(/before its reply was complete\.$/);
  });

  test('nor of one that the server has taken', async () => {
    const client = await clientOf({ ...tls, requestCert: true }, identity);
    await client.get('/');

    await expect(client.get('/drop')).rejects.toThrow(/before its reply was complete\.$/);
  });

  test('names the certificate if the server may have refused it', async () => {
    const client = await clientOf({ requestCert: true }, identity);

    await expect(client.get('/')).rejects.toThrow('client certificate');
  });
});

describe('headers that are too large for HTTP/2', () => {
  async function clientOf() {
    const server = http2.createServer({ maxSendHeaderBlockLength: 200_000 }, ({ url }, response) =>
      response.writeHead(200, url === '/big' ? { big: '~'.repeat(70_000) } : {}).end(),
    );
    return new RSClient({ endpoint: `http://${await listen(server)}`, http2: true, timeout: 1000 });
  }

  test.each([
    [{ big: '~'.repeat(70_000) }, 'The header "big" has 70000 bytes'],
    [{ many: Array(30).fill('a'.repeat(10_000)) }, 'in HTTP/2 they may have 140 KB'],
  ])('are not sent, and the error says why (%#)', async (headers, words) => {
    await using client = await clientOf();
    const call = client.get('/', { headers });

    await expect(call).rejects.toThrow(ConnectionError);
    await expect(call).rejects.toThrow(words);
    expect(client.trace.messages[0].outcome).toBe('failed');
    expect((await client.get('/')).status).toBe(200);
  });

  test('in a reply cost only that call', async () => {
    await using client = await clientOf();

    await expect(client.get('/big')).rejects.toThrow();

    expect((await client.get('/')).status).toBe(200);
  });
});

test('a body that does not fit its encoding throws when it is read, and the rest of the reply is usable', async () => {
  const server = http.createServer((_, response) =>
    response
      .writeHead(201, { 'content-type': 'application/json' })
      .end(Buffer.from('{"n":"José"}', 'latin1')),
  );

  const result = await new RSClient({ endpoint: `http://${await listen(server)}` }).get('/');

  expect(result).toMatchObject({ status: 201, headers: { 'content-type': 'application/json' } });
  expect(() => result.body.value).toThrow(ProtocolError);
  expect(() => result.body.getContent()).toThrow('is not valid UTF-8');
  expect(() => expect(result).toBeValid()).toThrow(/breaks its contract[^]*UTF-8/);
  for (const printed of [inspect(result), JSON.stringify(result)]) expect(printed).toContain('[unreadable]');
});
