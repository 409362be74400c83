import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { listen } from 'soap';
import {
  Interceptor,
  Service,
  WSClient,
  WSMock,
  type ClientOptions,
  type InterceptorOptions,
  type MockOptions,
} from 'choreo-rehearsal';
import { envelope, SoapRig } from './soap-rig';

export const STORE = path.resolve(__dirname, '../../docs/samples/store.wsdl');
export const MILK = [{ name: 'milk', quantity: 2 }];

/** Far more than any step needs, even with every core busy. */
export const PATIENTLY = { timeout: 30_000 };

export function priceRequest(name = 'milk'): string {
  return envelope(`<getPrice xmlns="urn:store"><name>${name}</name></getPrice>`);
}

export function priceReply(price: number | string = 4.5): string {
  return envelope(`<getPriceResponse xmlns="urn:store"><price>${price}</price></getPriceResponse>`);
}

/** What `action` throws or rejects with. */
export async function failureOf(action: Promise<unknown> | (() => unknown)): Promise<Error> {
  try {
    await (typeof action === 'function' ? action() : action);
  } catch (error) {
    return error as Error;
  }
  throw new Error('It did not fail.');
}

export async function connectTo(url: string): Promise<net.Socket> {
  const socket = net.connect(Number(new URL(url).port), '127.0.0.1');
  await once(socket, 'connect');
  return socket;
}

/** Writes the bytes, and gives all that comes back until the server closes the connection. */
export async function sendRaw(url: string, bytes: string | Buffer): Promise<string> {
  const socket = await connectTo(url);
  socket.write(bytes);
  return await text(socket);
}

/** The head of a POST to `url`, for a raw socket. */
export function postHead(url: string, ...headers: string[]): string {
  const { pathname, host } = new URL(url);
  return [`POST ${pathname} HTTP/1.1`, `Host: ${host}`, 'Content-Type: text/xml', ...headers, '', ''].join(
    '\r\n',
  );
}

/** Actors and independent peers for store.wsdl, which are stopped after each test. */
export class StoreRig extends SoapRig {
  async mock(options?: MockOptions): Promise<WSMock> {
    return await this.stopping(new WSMock('store', STORE, options)).start();
  }

  client({ url }: { url: string }, options?: ClientOptions): WSClient {
    const client = new WSClient(STORE, { endpoint: url, ...options });
    this.stopping({ stop: () => client.close() });
    return client;
  }

  async interceptor(target: { url: string }, options?: InterceptorOptions): Promise<Interceptor> {
    const service =
      target instanceof WSMock ? target : new Service(STORE, { endpoint: target.url, name: 'store' });
    return await this.stopping(new Interceptor(options)).intercept().from('shop').to(service);
  }

  /** The store on the soap package's server. It knows the price of milk, and numbers its orders. */
  async soapServer(server = http.createServer()): Promise<{ url: string; calls: unknown[] }> {
    const calls: unknown[] = [];
    const operations = {
      getPrice(request: { name: string }) {
        calls.push(request);
        if (request.name === 'milk') return { price: 4.5 };
        const detail = { UnknownProduct: { attributes: { xmlns: 'urn:store' }, name: request.name } };
        const Fault = { faultcode: 'soap:Client', faultstring: 'Not sold here', detail, statusCode: 500 };
        throw Object.assign(new Error(), { Fault });
      },
      order: (request: unknown) => ({ orderId: `o${calls.push(request)}`, total: 9 }),
      restock: (request: unknown) => void calls.push(request),
    };
    const url = `${await this.listen(server)}/store`;
    const wsdl = readFileSync(STORE, 'utf8').replaceAll('http://store.invalid/store', url);
    const services = { Store: { Soap11: operations, Soap12: operations } };
    await new Promise((resolve) => listen(server, '/store', services, wsdl, resolve));
    return { url, calls };
  }

  /** A server that never answers by itself. `next` resolves when it has a request. */
  async silentServer(): Promise<{ url: string; next: () => Promise<http.ServerResponse> }> {
    const server = http.createServer((incoming) => incoming.resume());
    const next = async (): Promise<http.ServerResponse> =>
      (await once(server, 'request'))[1] as http.ServerResponse;
    return { url: await this.listen(server), next };
  }

  /** An address of ours at which nothing listens any more. */
  async closedServer(): Promise<{ url: string }> {
    const server = net.createServer();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address() as net.AddressInfo;
    await once(server.close(), 'close');
    return { url: `http://127.0.0.1:${port}/store` };
  }
}
