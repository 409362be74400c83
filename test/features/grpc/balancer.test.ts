import { once } from 'node:events';
import * as grpc from '@grpc/grpc-js';
import { GrpcClient, LocalDeployer } from 'choreo-rehearsal';
import {
  afterTest,
  CATALOGUE,
  deferred,
  grpcJsServer,
  SERVICE,
  type Handlers,
  type Price,
} from './client-peers';

interface Catalogue extends grpc.Client {
  GetProduct(
    id: object,
    metadata: grpc.Metadata,
    done: grpc.requestCallback<{ name: string }>,
  ): grpc.ClientUnaryCall;
  Watch(id: object): grpc.ClientReadableStream<Price>;
  Haggle(): grpc.ClientDuplexStream<Price, Price>;
}

/** grpc-js on both sides of the balancer. A node answers with its number, and is stopped without grace. */
async function balance(count: number, handlersOf: (number: number) => Partial<Handlers> = () => ({})) {
  const nodes: grpc.Server[] = [];
  const deployer = new LocalDeployer({
    async startNode(_role, number) {
      const { url, server } = await grpcJsServer({
        GetProduct: ({ request }, done) => setTimeout(() => done(null, { name: String(number) }), request.id),
        ...handlersOf(number),
      });
      nodes[number] = server;
      return { url, stop: () => server.forceShutdown() };
    },
  });
  const url = await deployer.scale('catalogue', count);
  const Stub = grpc.makeClientConstructor(SERVICE, 'Catalogue');
  const options = { 'grpc.enable_retries': 0, 'grpc.enable_http_proxy': 0 };
  const stub = new Stub(
    new URL(url).host,
    grpc.credentials.createInsecure(),
    options,
  ) as unknown as Catalogue;
  afterTest(() => stub.close());
  afterTest(() => deployer.restore());
  const ask = (delay = 0): Promise<string | undefined> =>
    new Promise((resolve, reject) =>
      stub.GetProduct({ id: delay }, new grpc.Metadata(), (error, product) =>
        error ? reject(error) : resolve(product?.name),
      ),
    );
  return { deployer, url, nodes, stub, ask };
}

test('the calls of one connection go round the nodes, also while streams are open', async () => {
  const { stub, ask } = await balance(3);
  const haggle = stub.Haggle().on('error', () => undefined);
  haggle.write({ cents: 1 });
  await once(haggle, 'data');
  const names = [];
  for (let count = 0; count < 12; count++) names.push(await ask());

  expect(new Set(names)).toEqual(new Set(['1', '2', '3']));
});

test('metadata, a status and its trailers pass as they are', async () => {
  const { stub } = await balance(1, () => ({
    GetProduct({ metadata }, done) {
      done({ code: grpc.status.NOT_FOUND, details: 'No thé.', metadata });
    },
  }));
  const metadata = new grpc.Metadata();
  for (const byte of [1, 2]) metadata.add('key-bin', Buffer.from([byte, 255]));
  const error = await new Promise<grpc.ServiceError | null>((resolve) =>
    stub.GetProduct({}, metadata, resolve),
  );

  expect(error).toMatchObject({ code: grpc.status.NOT_FOUND, details: 'No thé.' });
  expect(error?.metadata.get('key-bin')).toEqual(metadata.get('key-bin'));
});

test('streams flow both ways, and a cancellation reaches the node', async () => {
  const cancelled = deferred();
  const { stub } = await balance(2, () => ({
    Watch: (call) => void call.on('cancelled', cancelled.resolve).write({ cents: 1 }),
  }));
  const haggle = stub.Haggle();
  const ended = once(haggle, 'status');
  haggle
    .on('data', ({ cents }: Price) => (cents < 20 ? haggle.write({ cents }) : haggle.end()))
    .write({ cents: 1 });
  expect(await ended).toMatchObject([{ code: grpc.status.OK }]);

  const watch = stub.Watch({}).on('error', () => undefined);
  await once(watch, 'data');
  watch.cancel();
  await cancelled.promise;
});

test('nodes that come and go under load lose no call', async () => {
  const { deployer, ask } = await balance(1);
  const names = new Set<string | undefined>();
  let isScaling = true;
  const callers = Array.from({ length: 8 }, async () => {
    while (isScaling) names.add(await ask(40));
  });
  const scale = async (): Promise<void> => {
    for (const count of [3, 1, 3, 2]) {
      await deployer.scale('catalogue', count);
      await Promise.all(Array.from({ length: 12 }, async () => names.add(await ask(5))));
    }
  };
  await Promise.all([scale().finally(() => (isScaling = false)), ...callers]);

  expect(names).toEqual(new Set(['1', '2', '3']));
});

test('a node that dies, and then one that is dead, is UNAVAILABLE', async () => {
  const { url, nodes } = await balance(1, () => ({ Watch: (call) => void call.write({ cents: 1 }) }));
  await using client = new GrpcClient(CATALOGUE, { endpoint: url });
  const prices = client.stream('Watch');
  await prices.next();
  nodes[1]?.forceShutdown();

  await expect(prices.next()).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  await expect(client.request('GetProduct')).rejects.toThrow(
    /UNAVAILABLE: The node .* refused the connection/,
  );
});
