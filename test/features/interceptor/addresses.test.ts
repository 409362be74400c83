import type { RequestListener } from 'node:http';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { issue } from '../transport/certificates';
import { connect2, intercepting, listen, RawPeer, send2, serve } from '../transport/wire';

const authority = issue('authority');
const identity = issue('server', authority);
let seen: Record<string, unknown>;

function linksAt(origin: string): string {
  const [plain, elsewhere] = [`${origin}/orders/7`, 'http://localhost:1/other'];
  const socket = origin.replace('http', 'ws');
  return `é ${plain} "${plain.replaceAll('/', '\\/')}" ?next=${encodeURIComponent(plain)} ${socket} ${elsewhere}`;
}

/** Builds its links from the request, as frameworks do. */
const linking: RequestListener = async ({ headers, socket, url }, response) => {
  const origin = `${'encrypted' in socket ? 'https' : 'http'}://${headers.host}`;
  const body = Buffer.from(linksAt(origin));
  seen = { origin, sentOrigin: headers.origin };
  response.setHeader('content-type', 'text/plain').setHeader('location', `${origin}/orders/7`);
  if (url === '/whole') return response.end(body);
  if (url === '/gzip') return response.setHeader('content-encoding', 'gzip').end(gzipSync(body));
  for (let at = 0; at < body.length; at += 11) await sleep(1, response.write(body.subarray(at, at + 11)));
  response.end();
};

describe.each([
  ['at an IP address', () => serve(linking)],
  ['with a name', () => serve(linking, 'localhost')],
  ['behind TLS', () => listen(https.createServer(identity, linking), 'https')],
])('the links of a service %s lead back through the interceptor', (_, start) => {
  test.each(['/whole', '/gzip', '/pieces'])('%s', async (path) => {
    const { url } = await intercepting(await start(), { targetTls: { ca: authority.cert } });

    const reply = await fetch(url + path, { headers: { origin: url } });

    expect([reply.headers.get('location'), await reply.text()]).toEqual([`${url}/orders/7`, linksAt(url)]);
    expect(seen.sentOrigin).toBe(seen.origin);
  });
});

test('so do those of a service in clear behind an interceptor with TLS', async () => {
  const { url } = await intercepting(await serve(linking), { tls: identity });

  const reply = await send2(connect2(url, { ca: authority.cert }), { ':path': '/whole' });

  expect(reply).toMatchObject({ headers: { location: `${url}/orders/7` }, text: linksAt(url) });
});

test('a virtual host gets its own name, and a Host that the caller chose passes', async () => {
  const target = await serve(linking, 'localhost');
  const { url } = await intercepting(target);

  await fetch(`${url}/whole`);
  expect(seen.origin).toBe(target);
  const reply = await RawPeer.to(url)
    .send('GET /whole HTTP/1.1\r\nHost: shop.example\r\n\r\n')
    .until('other');
  expect(reply).toContain('location: http://shop.example/orders/7');
});

test("the service's own port is replaced in Location, and no other address is", async () => {
  const target = await serve(({ url }, response) =>
    response.writeHead(302, { location: decodeURIComponent(url!.slice(1)) }).end(),
  );
  const { url } = await intercepting(target);
  const redirected = async (to: string): Promise<unknown> =>
    (await fetch(`${url}/${encodeURIComponent(to)}`, { redirect: 'manual' })).headers.get('location');

  expect(await redirected(`${target}/a`)).toBe(`${url}/a`);
  for (const other of [`${target}0/a`, `${target.replace('http', 'https')}/a`, '/a'])
    expect(await redirected(other)).toBe(other);
});

test('a loopback name with the port of a target that was given by its IP address is replaced too', async () => {
  const target = await serve(({ socket }, response) =>
    response.writeHead(302, { location: `http://localhost:${socket.localPort}/a` }).end(),
  );
  const { url } = await intercepting(target);

  expect((await fetch(url, { redirect: 'manual' })).headers.get('location')).toBe(`${url}/a`);
});

test("a cookie for a named target's domain becomes one for the interceptor", async () => {
  const cookies = ['a=1; Domain=localhost; Path=/', 'b=2; Domain=shop.example'];
  const target = await serve((_, response) => response.setHeader('set-cookie', cookies).end(), 'localhost');

  const reply = await fetch((await intercepting(target)).url);

  expect(reply.headers.getSetCookie()).toEqual(['a=1; Path=/', cookies[1]]);
});

test('an event stream that states its length is translated, and the end of an open text is not kept back', async () => {
  const target = await serve(({ url, headers }, response) => {
    if (url === '/open') response.setHeader('content-type', 'text/plain').write('ready h');
    else response.setHeader('content-type', 'text/event-stream').end(`data: http://${headers.host}/a\n\n`);
  }, 'localhost');
  const { url } = await intercepting(target);

  expect(await (await fetch(url)).text()).toBe(`data: ${url}/a\n\n`);
  await RawPeer.to(url)
    .send(`GET /open HTTP/1.1\r\nHost: ${new URL(url).host}\r\n\r\n`)
    .until('\r\nh\r\n');
});
