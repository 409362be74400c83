import path from 'node:path';
import { Choreography, MockResponse, Role, Service, type GrpcClient } from 'choreo-rehearsal';
import { fixture } from './programs';

const PEERS = path.resolve('.rehearsal/grpc');
const PROTO = 'docs/samples/catalogue.proto';

test.each([
  ['threads', 'supplier.test:17073', 'supplier.test:17073'],
  ['aio', 'localhost:17073', 'localhost:17073'],
  ['threads', 'https://supplier.test', 'supplier.test:443'],
])('grpcio with %s is moved from its port, and reaches %s', async (style, address, target) => {
  const command = [path.join(PEERS, 'bin/python'), fixture('addresses/grpc_stock.py'), style, target];
  await using run = await new Choreography({
    roles: [new Role('stock', PROTO), new Role('supplier', PROTO, { address })],
    services: [new Service({ name: 'stock', command, port: 17072 })],
  }).enact();
  run.mock('supplier').returnFor('GetProduct', new MockResponse().replyWith({ name: 'tea' }));

  const product = await run.client<GrpcClient>('stock').request('GetProduct', { id: 7 });

  expect(product.value).toMatchObject({ name: 'tea' });
  expect(run.trace.filter({ from: 'stock', to: 'supplier', body: { id: 7 } }).messages).toHaveLength(1);
  expect(run.service('stock').origin).not.toContain(':17072');
});

test.each([
  ['supplier.test:17073', '-plaintext', 'supplier.test:17073'],
  ['localhost:17073', '-plaintext', 'localhost:17073'],
  ['https://supplier.test', '-plaintext=false', 'supplier.test:443'],
])('grpc-go reaches %s', async (address, security, target) => {
  const call = [path.join(PEERS, 'bin/grpcurl'), '-max-time=20', `-proto=${PROTO}`, security, target];
  const command = ['sh', '-c', '"$@"; echo done; sleep 60', 'sh', ...call, 'shop.Catalogue/GetProduct'];

  await using run = await new Choreography({
    roles: [new Role('shop'), new Role('supplier', PROTO, { address, fallback: 'sample' })],
    services: [new Service({ name: 'shop', command, ready: { output: 'done' } })],
  }).enact();

  expect(run.service('shop').output.join('\n')).toContain('"name"');
  expect(run.trace.filter({ from: 'shop', operation: 'GetProduct' }).messages).toHaveLength(1);
});
