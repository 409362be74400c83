import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Interceptor } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';

/** A service whose `/pay` is answered by `pay`, behind an interceptor. */
async function bank(pay: (response: ServerResponse) => void) {
  const server = createServer((request, response) =>
    request.url === '/pay' ? pay(response) : response.end(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const interceptor = new Interceptor();
  await interceptor.intercept().to(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const stop = async () => {
    await interceptor.stop();
    server.close().closeAllConnections();
  };
  return { interceptor, url: new URL(interceptor.url).origin, [Symbol.asyncDispose]: stop };
}

test.each([
  ['with a length', { 'content-length': 4 }],
  ['in chunks', {}],
])('what a caller does on the head of a reply %s is listed after that reply', async (_, headers) => {
  await using rig = await bank((response) => {
    response.writeHead(201, headers).flushHeaders();
    setTimeout(() => response.end('paid'), 30);
  });

  const paid = await fetch(`${rig.url}/pay`);
  await fetch(`${rig.url}/ship`);

  expect(await paid.text()).toBe('paid');
  expect(rig.interceptor.trace).toHaveMessagesInOrder({ status: 201, body: 'paid' }, { url: '/ship' });
});

test.each([
  ['nothing', 0],
  ['more than is waited for', 100_000],
])('a head that is followed by %s goes on before the end, and each byte passes once', async (_, size) => {
  let finish = (): unknown => undefined;
  await using rig = await bank((response) => {
    response.writeHead(200).flushHeaders();
    response.write('a'.repeat(size));
    finish = () => response.end('z');
  });

  const reply = await fetch(`${rig.url}/pay`);
  finish();

  expect(await reply.text()).toBe(`${'a'.repeat(size)}z`);
});
