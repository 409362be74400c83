import assert from 'node:assert';
import { GrpcMock, MockResponse } from 'choreo-rehearsal';
import { runContender } from '../contender';
import { messageNamed, ORDERS } from '../grpc-client-orders';

runContender(async (_workload, name) => {
  const mock = await new GrpcMock('orders', ORDERS).start();
  const stub = new MockResponse().whenReceive({ order_id: 'order-1' }).replyWith(messageNamed(name).order);
  mock.returnFor('Place', stub);
  return {
    url: mock.url,
    // Its replies share one buffer.
    trace: { [Symbol.iterator]: () => mock.trace.messages.filter(({ answers }) => !answers).values() },
    check(calls) {
      assert.equal(mock.trace.length, 2 * calls);
      assert.equal(mock.trace.messages.at(-1)?.body?.getChild('order_id').value, 'order-1');
      mock.verify();
      mock.trace.reset();
    },
  };
});
