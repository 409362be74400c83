import assert from 'node:assert';
import http from 'node:http';
import { createClientAsync } from 'soap';
import { runContender } from '../contender';
import { callRepeatedly, STORE } from '../workload';

runContender(async ({ request, batch }, endpoint) => {
  const client = await createClientAsync(STORE, { endpoint });
  const order = client.orderAsync as (request: object, options: object) => Promise<[{ orderId: string }]>;
  const options = { forever: true, httpAgent: new http.Agent({ keepAlive: true }), proxy: false };
  const call = async (): Promise<void> => assert.equal((await order(request, options))[0].orderId, 'order-1');
  return { work: () => callRepeatedly(batch, call) };
});
