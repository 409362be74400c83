import { isIP, Socket, type TcpSocketConnectOpts } from 'node:net';
import { decide, type RedirectTable } from '../table';
import { finding, type Lookups } from './lookups';
import { reportRefusal } from './refusal';

type Options = Partial<TcpSocketConnectOpts> & { readonly path?: string };

/** `net.connect` passes the options and the listener in one list. */
function readArguments(args: unknown[]): [Options, unknown] {
  const list = Array.isArray(args[0]) ? (args[0] as unknown[]) : args;
  const [first, second] = list;
  const listener = list.find((one) => typeof one === 'function');
  if (typeof first === 'object' && first !== null) return [first, listener];
  return [{ port: Number(first), ...(typeof second === 'string' && { host: second }) }, listener];
}

/** Every TCP client in Node ends in `Socket.connect`. A host's name is left in place, since TLS reads it there. */
export function redirectConnections(
  table: RedirectTable,
  { real, names }: Lookups,
  ownHost: () => string,
): void {
  const changesFor = (options: Options): Options | undefined => {
    const host = options.host || 'localhost';
    const port = Number(options.port);
    if (options.path || typeof host !== 'string' || !(Number.isInteger(port) && port > 0 && port < 65536))
      return undefined;
    const direct = decide(table, { host, port });
    const name = direct.kind === 'refused' ? names.get(host) : undefined;
    const isFound = name !== undefined && decide(table, { host: name, port }).kind !== 'refused';
    if (isFound) return undefined;
    if (direct.kind === 'refused') {
      return {
        // Node looks up nothing for an address.
        host: isIP(host) ? 'refused.invalid' : host,
        lookup: (_host, _options, answer) =>
          reportRefusal(table, { host: name ?? direct.host, port }, 'ECONNREFUSED', answer as () => void),
      };
    }
    if (direct.kind === 'local' || direct.kind === 'allowed')
      return table.aliases.length > 0 ? { host: direct.host, lookup: options.lookup ?? real } : undefined;
    const address = direct.kind === 'own' ? ownHost() : direct.host;
    return { port: direct.port, ...(isIP(host) ? { host: address } : { lookup: finding(address) }) };
  };

  // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called on the socket.
  Socket.prototype.connect = new Proxy(Socket.prototype.connect, {
    apply(connect, socket, args: unknown[]): unknown {
      const [options, listener] = readArguments(args);
      const changes = changesFor(options);
      return Reflect.apply(connect, socket, changes ? [{ ...options, ...changes }, listener] : args);
    },
  });
}
