import { Server, type ListenOptions } from 'node:net';
import { LOOPBACK, type RedirectTable } from '../table';

function readOptions([first, ...rest]: unknown[]): ListenOptions {
  if (typeof first === 'object' && first !== null) return first;
  const host = rest.find((one) => typeof one === 'string');
  return { port: Number(first), host, backlog: rest.find((one) => typeof one === 'number') };
}

/** Moves the service from its fixed port to the reserved one, on loopback. The result tells the address that it has there. */
export function moveListening({ own }: RedirectTable): () => string {
  const hosts = new Set<string>();
  if (own) {
    // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called on the server.
    Server.prototype.listen = new Proxy(Server.prototype.listen, {
      apply(listen, server, args: unknown[]): unknown {
        const options = readOptions(args);
        if (Number(options.port) !== own.fixed) return Reflect.apply(listen, server, args);
        // It may listen on IPv4 besides.
        const host = options.ipv6Only || options.host === '::1' ? '::1' : LOOPBACK;
        hosts.add(host);
        const listener = args.find((one) => typeof one === 'function');
        return Reflect.apply(listen, server, [{ ...options, host, port: own.reserved }, listener]);
      },
    });
  }
  return () => (hosts.has('::1') && !hosts.has(LOOPBACK) ? '::1' : LOOPBACK);
}
