import assert from 'node:assert';
import { GrpcClient } from 'choreo-rehearsal';
import { runContender } from '../contender';
import { messageNamed, ORDERS } from '../grpc-client-orders';
import { callRepeatedly } from '../workload';

runContender((_workload, name, endpoint) => {
  const { order, batch } = messageNamed(name);
  const client = new GrpcClient(ORDERS, { endpoint });
  const call = async (): Promise<void> =>
    assert.equal(((await client.request('Place', order)).value as { order_id: string }).order_id, 'order-1');
  return {
    trace: client.trace,
    work: () => callRepeatedly(batch, call),
    check(calls) {
      const reply = client.trace.messages.at(-1);
      assert.equal(client.trace.length, 2 * calls);
      assert.deepEqual(reply?.body?.value, reply?.answers?.body?.value);
      assert.deepEqual([reply?.violations, reply?.answers?.violations], [[], []]);
      client.reset();
    },
  };
});
