import { once } from 'node:events';
import http from 'node:http';
import net, { type AddressInfo } from 'node:net';
import path from 'node:path';
import {
  Choreography,
  MockResponse,
  Role,
  Service,
  type ChoreographyOptions,
  type RSMock,
  type Run,
  type ServiceOptions,
} from 'choreo-rehearsal';

export const NODE_CALLER = [process.execPath, path.join(__dirname, 'fixtures', 'caller.cjs')];

export interface Bystander {
  readonly port: number;
  /** The request lines that it has had. */
  readonly seen: string[];
}

/** A server on loopback that lasts until the test file ends. */
export function useServer(server: net.Server): { readonly port: number } {
  const sockets = new Set<net.Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => undefined)));
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return {
    get port() {
      return (server.address() as AddressInfo).port;
    },
  };
}

/** An HTTP server that is no part of any run. */
export function useBystander(): Bystander {
  const seen: string[] = [];
  const server = http.createServer(({ url, headers }, response) => {
    seen.push(`${headers.host} ${url}`);
    response.end('bystander');
  });
  beforeEach(() => void (seen.length = 0));
  return Object.assign(useServer(server), { seen });
}

export function useEcho(): { readonly port: number } {
  return useServer(net.createServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket)));
}

export const PARTNERS = {
  catalogue: 'catalogue.test:18080',
  web: 'web.test',
  pay: 'https://pay.test',
  vault: 'https://vault.test:18443',
};

/** A shop, which dials what it is asked to, and mocked partners at these addresses. */
export function shopWith(
  shop: ServiceOptions,
  addresses: Record<string, string | string[]>,
  more: Partial<ChoreographyOptions> = {},
): Choreography {
  const partners = Object.entries(addresses).map(([name, address]) => new Role(name, undefined, { address }));
  return new Choreography({
    ...more,
    roles: [new Role('shop'), ...partners],
    services: [new Service({ name: 'shop', ...shop }), ...(more.services ?? [])],
  });
}

/** Has a service dial a URL. Gives the reply's body, or `failed:` and the error. */
export async function dial(run: Run, way: string, url: string, service = 'shop'): Promise<string> {
  return (await fetch(`${run.url(service)}/${way}?${encodeURIComponent(url)}`)).text();
}

/** The shop must get the mock's reply, and be named as the sender. */
export async function expectToReach(run: Run, way: string, origin: string, role: string): Promise<void> {
  await run.reset();
  run.mock<RSMock>(role).returnFor('GET /name', new MockResponse().replyWith(role));

  expect(await dial(run, way, `${origin}/name`)).toBe(role);
  const calls = run.trace.filter({ to: role, kind: 'request' }).messages;
  const seen = calls.map(({ from, headers }) => [from, String(headers.host).replace(/:443$/, '')]);
  expect(seen).toEqual([['shop', new URL(origin).host]]);
  run.verify();
}

/** The shop must get an error, by when the run must know of it. */
export async function expectRefusal(run: Run, way: string, url: string): Promise<void> {
  await run.reset();
  const { hostname } = new URL(url);

  expect(await dial(run, way, url)).toMatch(/^failed|was refused/);
  expect(() => run.verify()).toThrow(`"shop" tried to reach ${hostname}`);
  expect(run.timeline()).toContain(`shop was refused a call to ${hostname}`);
}
