import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Choreography, Role, Service, type ServiceOptions } from 'choreo-rehearsal';

export interface StandInProxy {
  readonly port: number;
  readonly url: string;
  /** A server that is no part of any run, under a name that the callers resolve to the loopback address. */
  urlOf(name: string): string;
  /** Starts a shop that calls a mocked bank as it starts. Gives how many of its calls the run saw, and the hosts that the proxy was asked for. */
  outcomeOf(shop: ServiceOptions, advertisedHost?: string): Promise<{ seen: number; proxied: string[] }>;
}

/** A proxy that passes nothing on, in a process whose own proxy settings are put aside for each test. */
export function useStandInProxy(): StandInProxy {
  const original = { ...process.env };
  const proxied: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    if (!url.startsWith('/')) proxied.push(new URL(url).hostname);
    response.end();
  }).on('connect', ({ url }, socket) => {
    proxied.push(new URL(`http://${url}`).hostname);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  beforeEach(() => {
    for (const name of Object.keys(process.env))
      if (/proxy$|JAVA.*OPTIONS$/i.test(name)) delete process.env[name];
  });
  afterAll(() => {
    Object.assign(process.env, original);
    server.close().closeAllConnections();
  });
  return {
    get port() {
      return (server.address() as AddressInfo).port;
    },
    get url() {
      return this.urlOf('127.0.0.1');
    },
    urlOf(name) {
      return `http://${name}:${this.port}`;
    },
    async outcomeOf(shop, advertisedHost) {
      const roles = [new Role('shop'), new Role('bank')];
      const services = [new Service({ name: 'shop', ...shop })];
      proxied.length = 0;
      await using run = await new Choreography({ roles, services, network: { advertisedHost } }).enact();
      return { seen: run.trace.filter({ from: 'shop', to: 'bank' }).length, proxied: [...proxied] };
    },
  };
}
