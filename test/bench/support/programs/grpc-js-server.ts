import { promisify } from 'node:util';
import { Server, ServerCredentials, type sendUnaryData, type ServiceDefinition } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { runContender } from '../contender';
import { messageNamed, ORDERS } from '../grpc-client-orders';

runContender(async (_workload, name) => {
  const { order } = messageNamed(name);
  const definition = loadSync(ORDERS, { keepCase: true, longs: Number, enums: String, defaults: true });
  const server = new Server();
  server.addService(definition['bench.Orders'] as ServiceDefinition, {
    Place: (_call: unknown, done: sendUnaryData<object>) => done(null, order),
  });
  const port = await promisify(server.bindAsync.bind(server))(
    '127.0.0.1:0',
    ServerCredentials.createInsecure(),
  );
  return { url: `http://127.0.0.1:${port}` };
});
