import { once } from 'node:events';
import * as grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { Interceptor, Service, type InterceptorOptions, type Trace } from 'choreo-rehearsal';

export const CATALOGUE = 'docs/samples/catalogue.proto';

const { Catalogue } = grpc.loadPackageDefinition(loadSync(CATALOGUE, { longs: Number })).shop as Record<
  string,
  grpc.ServiceClientConstructor
>;
const stops: (() => unknown)[] = [];

afterEach(async () => {
  for (const stop of stops.splice(0).reverse()) await stop();
});

/** A grpc-js server. `seen` has each call's name, and then its messages and whether it was cancelled. */
export async function catalogue(overrides = {}, credentials = grpc.ServerCredentials.createInsecure()) {
  const seen: unknown[] = [];
  const handlers = {
    GetProduct({ request: { id } }, reply) {
      if (id === 404) reply({ code: grpc.status.NOT_FOUND, details: 'no such product' });
      else reply(null, { id, name: 'milk' });
    },
    Watch(call) {
      for (const cents of [1, 2, 3]) call.write({ cents });
      if (call.request.id === 404) call.emit('error', { code: grpc.status.NOT_FOUND, details: 'sold out' });
      else if (call.request.id !== 99) call.end();
    },
    Restock(call, reply) {
      let count = 0;
      call.on('data', () => count++).on('end', () => reply(null, { count }));
    },
    Haggle(call) {
      call.on('data', ({ cents }) => call.write({ cents: cents + 100 })).on('end', () => call.end());
    },
    ...overrides,
  };
  const watched = Object.entries(handlers).map(([name, handle]) => [
    name,
    (call, reply) => {
      seen.push(name);
      if (call.request) seen.push(call.request);
      else call.on('data', (message) => seen.push(message));
      handle(call, reply);
    },
  ]);
  const server = new grpc.Server();
  server.addService(Catalogue.service, Object.fromEntries(watched));
  const port = await new Promise((resolve) =>
    server.bindAsync('127.0.0.1:0', credentials, (_, bound) => resolve(bound)),
  );
  stops.push(() => server.forceShutdown());
  return { url: `http://127.0.0.1:${port}`, seen, server };
}

export async function before(target, options: InterceptorOptions & { contract?: boolean } = {}) {
  const { contract = true, ...rest } = options;
  const service =
    typeof target === 'string'
      ? new Service(contract ? CATALOGUE : undefined, { endpoint: target, name: 'catalogue' })
      : target;
  const interceptor = await new Interceptor(rest).intercept().from('shop').to(service);
  stops.push(() => interceptor.stop());
  return interceptor;
}

export function clientOf(url: string, options = {}, credentials = grpc.credentials.createInsecure()) {
  const own = { 'grpc.enable_http_proxy': 0, 'grpc.use_local_subchannel_pool': 1 };
  const client = new Catalogue(new URL(url).host, credentials, { ...own, ...options });
  stops.push(() => client.close());
  return client;
}

/** Starts a call of any kind. `ended` gives what its caller got. */
export function start(client, method: string, message?: object, options = {}) {
  const { requestStream, responseStream } = Catalogue.service[method];
  const got: unknown[] = [];
  const call = client[method](
    ...(requestStream ? [] : [message]),
    options,
    ...(responseStream ? [] : [(_, reply) => reply && got.push(reply)]),
  );
  const read =
    responseStream &&
    new Promise((done) =>
      call
        .on('data', (one) => got.push(one))
        .on('end', done)
        .on('error', done),
    );
  const status = new Promise<grpc.StatusObject>((resolve) => call.on('status', resolve));
  const ended = Promise.all([status, read]).then(([{ code, details }]) => ({
    got,
    code: grpc.status[code],
    details,
  }));
  return { call, got, ended, next: async () => (await once(call, 'data'))[0] };
}

export const SENT = {
  GetProduct: [{ id: 7 }],
  Watch: [{ id: 7 }],
  Restock: [{ id: 1 }, { id: 2 }, { id: 3 }],
  Haggle: [{ cents: 1 }, { cents: 2 }, { cents: 3 }],
};

export const GOT = {
  GetProduct: [{ id: 7, name: 'milk' }],
  Watch: [{ cents: 1 }, { cents: 2 }, { cents: 3 }],
  Restock: [{ count: 3 }],
  Haggle: [{ cents: 101 }, { cents: 102 }, { cents: 103 }],
};

export const METHODS = Object.keys(SENT);

/** Makes a whole call. */
export function run(client, method: string, messages: object[] = SENT[method], options = {}) {
  const { call, ended } = start(client, method, messages[0], options);
  if (Catalogue.service[method].requestStream) {
    for (const message of messages) call.write(message);
    call.end();
  }
  return ended;
}

/** Each message as its kind and its sender, such as `event shop`. */
export function outline({ messages }: Trace): string[] {
  return messages.map(({ kind, from }) => (kind === 'event' ? `frame of ${from}` : kind));
}

export async function until(isDone: () => unknown): Promise<void> {
  for (const deadline = Date.now() + 4000; !isDone(); await new Promise((done) => setTimeout(done, 2)))
    if (Date.now() > deadline) throw new Error(`It never came true: ${isDone}`);
}
