import { intercepting, RawPeer, rawService } from '../transport/wire';

export const GET = 'GET / HTTP/1.1\r\nHost: shop\r\n\r\n';
export const OK = 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok';

/** A caller and a service on bare sockets, with an interceptor between them. */
export async function wired(request: string, isDelayed = false) {
  const target = await rawService();
  const interceptor = await intercepting(target.url);
  if (isDelayed) for (const kind of ['request', 'response'] as const) interceptor.on({ kind }).delay(1);
  const caller = RawPeer.to(interceptor.url).send(request);
  const service = await target.next();
  await service.until('\r\n\r\n');
  return { interceptor, caller, service, target };
}
