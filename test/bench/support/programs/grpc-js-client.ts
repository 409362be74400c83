import assert from 'node:assert';
import { promisify } from 'node:util';
import {
  credentials,
  makeClientConstructor,
  type requestCallback,
  type ServiceDefinition,
} from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { runContender } from '../contender';
import { messageNamed, ORDERS } from '../grpc-client-orders';
import { callRepeatedly } from '../workload';

type Place = (order: object, done: requestCallback<{ order_id: string }>) => void;

// With no deadline and no metadata, which is its cheapest call. Ours sends a deadline and a traceparent.
runContender((_workload, name, endpoint) => {
  const { order, batch } = messageNamed(name);
  const definition = loadSync(ORDERS, { keepCase: true, longs: Number, enums: String, defaults: true });
  const Orders = makeClientConstructor(definition['bench.Orders'] as ServiceDefinition, 'Orders');
  const stub = new Orders(new URL(endpoint).host, credentials.createInsecure(), {
    'grpc.enable_http_proxy': 0,
  });
  const place = promisify((stub.Place as Place).bind(stub));
  const call = async (): Promise<void> => assert.equal((await place(order))?.order_id, 'order-1');
  return { work: () => callRepeatedly(batch, call) };
});
