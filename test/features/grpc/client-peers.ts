import http2 from 'node:http2';
import type { AddressInfo } from 'node:net';
import * as grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { GrpcClient, type GrpcClientOptions } from 'choreo-rehearsal';

export const CATALOGUE = 'docs/samples/catalogue.proto';

const definition = loadSync(CATALOGUE, { keepCase: true, longs: Number, enums: String, defaults: true });
export const SERVICE = definition['shop.Catalogue'] as grpc.ServiceDefinition;

export interface Price {
  cents: number;
}

export interface Handlers {
  GetProduct: grpc.handleUnaryCall<{ id: number }, object>;
  Watch: grpc.handleServerStreamingCall<{ id: number }, Price>;
  Restock: grpc.handleClientStreamingCall<{ name: string }, object>;
  Haggle: grpc.handleBidiStreamingCall<Price, Price>;
}

const USUAL: Handlers = {
  GetProduct: ({ request: { id } }, done) =>
    id === 404
      ? done({ code: grpc.status.NOT_FOUND, details: 'No such thé.' })
      : done(null, { id, name: 'tea' }),
  Watch(call) {
    for (let cents = 1; cents <= call.request.id; cents++) call.write({ cents });
    call.end();
  },
  Restock(call, done) {
    let count = 0;
    call.on('data', () => count++).on('end', () => done(null, { count }));
  },
  Haggle: (call) =>
    void call.on('data', ({ cents }: Price) => call.write({ cents: cents + 1 })).on('end', () => call.end()),
};

const stops: (() => unknown)[] = [];
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

export function afterTest(stop: () => unknown): void {
  stops.push(stop);
}

/** The catalogue, served by grpc-js until the test ends. */
export async function grpcJsServer(
  handlers: Partial<Handlers> = {},
  { credentials = grpc.ServerCredentials.createInsecure(), options = {} } = {},
): Promise<{ url: string; port: number; server: grpc.Server }> {
  const server = new grpc.Server(options);
  server.addService(SERVICE, { ...USUAL, ...handlers });
  const port = await new Promise<number>((resolve, reject) =>
    server.bindAsync('127.0.0.1:0', credentials, (error, bound) => (error ? reject(error) : resolve(bound))),
  );
  afterTest(() => server.forceShutdown());
  return { url: `http://127.0.0.1:${port}`, port, server };
}

export async function clientOf(
  handlers: Partial<Handlers> = {},
  options: GrpcClientOptions = {},
): Promise<GrpcClient> {
  const client = new GrpcClient(CATALOGUE, { endpoint: (await grpcJsServer(handlers)).url, ...options });
  afterTest(() => client.close());
  return client;
}

/** A server of bare HTTP/2 streams, until the test ends. */
export async function rawServer(
  serve: (stream: http2.ServerHttp2Stream, headers: http2.IncomingHttpHeaders) => void,
): Promise<{ url: string; sessions: http2.ServerHttp2Session[] }> {
  const sessions: http2.ServerHttp2Session[] = [];
  const server = http2.createServer();
  server.on('session', (session) => sessions.push(session.on('error', () => undefined)));
  server.on('stream', (stream, headers) =>
    serve(
      stream.on('error', () => undefined),
      headers,
    ),
  );
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  afterTest(() => {
    for (const session of sessions) session.destroy();
    server.close();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, sessions };
}

export function framed(...payload: number[]): Buffer {
  return Buffer.from([0, 0, 0, 0, payload.length, ...payload]);
}

export function answer(
  stream: http2.ServerHttp2Stream,
  body: Buffer,
  trailers: object = { 'grpc-status': 0 },
): void {
  stream.respond({ 'content-type': 'application/grpc' }, { waitForTrailers: true });
  stream.on('wantTrailers', () => stream.sendTrailers({ ...trailers }));
  stream.resume().end(body);
}

/** The values that came, and then the error if there was one. */
export async function gather(items: AsyncIterable<{ value: unknown }>): Promise<unknown[]> {
  const seen: unknown[] = [];
  try {
    for await (const { value } of items) seen.push(value);
  } catch (error) {
    seen.push(error);
  }
  return seen;
}

export function deferred<Value = void>(): { promise: Promise<Value>; resolve: (value: Value) => void } {
  let resolve!: (value: Value) => void;
  return { promise: new Promise<Value>((settle) => (resolve = settle)), resolve };
}
