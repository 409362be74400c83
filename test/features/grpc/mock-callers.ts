import { mkdtempSync, rmSync } from 'node:fs';
import http2 from 'node:http2';
import { tmpdir } from 'node:os';
import path from 'node:path';
import * as grpc from '@grpc/grpc-js';
import { loadSync, type ServiceDefinition } from '@grpc/proto-loader';
import { GrpcMock, MockResponse, type MockOptions, type StreamFunction } from 'choreo-rehearsal';

export const CATALOGUE = 'docs/samples/catalogue.proto';

export const SERVICE = loadSync(CATALOGUE, { keepCase: true, longs: Number, enums: String })[
  'shop.Catalogue'
] as ServiceDefinition;

export const stub = (): MockResponse => new MockResponse();

export const wait = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export async function until(holds: () => boolean): Promise<void> {
  for (const end = Date.now() + 4000; !holds(); await wait(5))
    if (Date.now() > end) throw new Error(`It never came true: ${String(holds)}`);
}

/** Its value, once that has stopped growing. */
export async function whenStill(count: () => number): Promise<number> {
  for (let last = -1; ; await wait(100)) {
    if (last === count()) return last;
    last = count();
  }
}

export const raiseEach: StreamFunction = async function* (_request, _message, received) {
  for await (const offer of received) yield { cents: (offer.value as { cents: number }).cents + 1 };
};

export const countAll: StreamFunction = async (_request, _message, received) => {
  const all = [];
  for await (const frame of received) all.push(frame);
  return { count: all.length };
};

const cleanUps: (() => unknown)[] = [];

export function afterTest(cleanUp: () => unknown): void {
  cleanUps.push(cleanUp);
}

afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

export function fileNamed(name: string): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'grpc-mock-'));
  afterTest(() => rmSync(folder, { recursive: true }));
  return path.join(folder, name);
}

export interface Ending {
  readonly code: string;
  readonly message: string;
  readonly replies: unknown[];
  /** Undefined if the status came alone. */
  readonly headers: Record<string, unknown> | undefined;
  readonly trailers: Record<string, unknown>;
}

export interface CallSettings {
  readonly metadata?: Record<string, string | Buffer>;
  readonly timeout?: number;
}

/** Calls with grpc-js. On the wire, every kind of call is one with two streams. */
export class Caller {
  readonly #client: grpc.Client;

  constructor(
    port: number,
    private readonly service = SERVICE,
    credentials = grpc.credentials.createInsecure(),
    options: grpc.ClientOptions = {},
  ) {
    const own = { 'grpc.use_local_subchannel_pool': 1, 'grpc.enable_http_proxy': 0 };
    this.#client = new grpc.Client(`127.0.0.1:${port}`, credentials, { ...own, ...options });
    afterTest(() => this.#client.close());
  }

  open(method: string, { metadata = {}, timeout }: CallSettings = {}) {
    const { path: route, requestSerialize, responseDeserialize } = this.service[method]!;
    const fields = new grpc.Metadata();
    for (const [name, value] of Object.entries(metadata)) fields.set(name, value);
    const options = timeout === undefined ? {} : { deadline: Date.now() + timeout };
    const stream = this.#client.makeBidiStreamRequest(
      route,
      requestSerialize,
      responseDeserialize,
      fields,
      options,
    );
    const replies: unknown[] = [];
    let headers: Ending['headers'];
    stream.on('data', (reply) => replies.push(reply)).on('error', () => undefined);
    stream.on('metadata', (given: grpc.Metadata) => (headers = given.getMap()));
    const ended = new Promise<Ending>((resolve) =>
      stream.on('status', ({ code, details: message, metadata: trailers }: grpc.StatusObject) =>
        setImmediate(() =>
          resolve({ code: grpc.status[code], message, replies, headers, trailers: trailers.getMap() }),
        ),
      ),
    );
    const next = (): Promise<unknown> => new Promise((resolve) => stream.once('data', resolve));
    return { stream, replies, ended, next };
  }

  /** Sends one message or several, and waits for the status. */
  call(method: string, sent: object | object[] = {}, settings?: CallSettings): Promise<Ending> {
    const { stream, ended } = this.open(method, settings);
    for (const message of [sent].flat()) stream.write(message);
    stream.end();
    return ended;
  }
}

export async function started(
  options?: MockOptions,
  proto = CATALOGUE,
): Promise<{ mock: GrpcMock; caller: Caller }> {
  const mock = await new GrpcMock('catalogue', proto, options).start();
  afterTest(() => mock.stop());
  return { mock, caller: new Caller(mock.port) };
}

export function framed(payload: Buffer | number[], flag = 0, length = payload.length): Buffer {
  const prefix = Buffer.from([flag, 0, 0, 0, 0]);
  prefix.writeUInt32BE(length, 1);
  return Buffer.concat([prefix, Buffer.from(payload)]);
}

export interface RawEnding {
  readonly head: http2.IncomingHttpHeaders;
  readonly trailers: http2.IncomingHttpHeaders | undefined;
  readonly body: Buffer;
  readonly status: unknown;
  readonly message: string;
}

/** Calls with Node's HTTP/2 alone. Nothing is read until `ended` is called. */
export function rawCall(url: string, method: string, headers: http2.OutgoingHttpHeaders = {}) {
  const session = http2.connect(url).on('error', () => undefined);
  afterTest(() => session.destroy());
  const route = method.startsWith('/') ? method : `/shop.Catalogue/${method}`;
  const stream = session.request({
    ':method': 'POST',
    ':path': route,
    'content-type': 'application/grpc',
    te: 'trailers',
    ...headers,
  });
  let head: RawEnding['head'] = {};
  let trailers: RawEnding['trailers'];
  stream.on('response', (fields) => (head = fields)).on('error', () => undefined);
  stream.on('trailers', (fields: RawEnding['head']) => (trailers = fields));
  const ended = async (): Promise<RawEnding> => {
    const chunks: Buffer[] = [];
    await new Promise((resolve) =>
      stream.on('data', (chunk: Buffer) => chunks.push(chunk)).on('end', resolve),
    );
    const { 'grpc-status': status, 'grpc-message': message = '' } = trailers ?? head;
    return {
      head,
      trailers,
      body: Buffer.concat(chunks),
      status,
      message: decodeURIComponent(String(message)),
    };
  };
  return { stream, ended };
}
