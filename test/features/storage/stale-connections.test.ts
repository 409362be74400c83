import { once } from 'node:events';
import { createServer, get, type Server } from 'node:http';
import { Interceptor, Service, type RSClient, type StartService } from 'choreo-rehearsal';
import { choreographyOf } from '../choreography/relays';
import { serve } from './support';

test('no call reaches an earlier life of a service over a connection that it left open', async () => {
  const servers: Server[] = [];
  const start: StartService = async ({ PORT }) => {
    const life = String(servers.length);
    const server = createServer((_, response) => response.setHeader('life', life).end());
    servers.push(server);
    await once(server.listen(Number(PORT), '127.0.0.1'), 'listening');
    // As with many servers, to stop is only to accept no more connections.
    server.closeIdleConnections = () => undefined;
    return () => void server.close();
  };
  await using run = await choreographyOf(['shop'], [new Service({ name: 'shop', start })]).enact();
  const shop = run.client<RSClient>('shop');

  expect((await shop.get('/')).headers.life).toBe('0');
  await run.service('shop').restart();
  expect((await shop.get('/')).headers.life).toBe('1');
  await run.service('shop').kill();
  expect((await shop.get('/')).status).toBe(502);
});

test('a caller that keeps no connection is never given one that the service is closing', async () => {
  const served = new WeakSet<object>();
  using service = await serve(({ socket }, response) => {
    if (served.has(socket)) return void socket.destroy();
    served.add(socket);
    response.end();
  });
  await using interceptor = await new Interceptor().intercept().to(service.url);
  const call = (): Promise<unknown> =>
    new Promise((resolve) =>
      get(interceptor.url, { agent: false }, (reply) => resolve(reply.resume().statusCode)),
    );

  expect([await call(), await call(), await call()]).toEqual([200, 200, 200]);
});
