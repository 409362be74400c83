import path from 'node:path';
import { MockResponse, type RSClient } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { PATIENTLY } from '../../support/test-broker';

const run = useChoreography(path.join(__dirname, '../../../examples/orders/orders.yaml'), {
  mock: ['orders'],
});

test('a run settles only once a mocked role has published what it promised', async () => {
  const data = { customerId: 'nobody', total: 5 };
  const command = { type: 'ReserveCredit', correlationId: 'order-1', data };
  const accept = new MockResponse()
    .replyWith({ orderId: 'order-1' })
    .andPublish('ReserveCredit', command, { after: 100 });
  run.mock('orders').returnFor('createOrder', accept);

  await run.client<RSClient>('orders').request('createOrder', { body: data });
  await run.settled({ ...PATIENTLY, quietFor: 0 });

  expect(run.trace.conversations()[0]).toHaveMessagesInOrder(
    { from: 'orders', status: 202 },
    { from: 'orders', to: 'customers', operation: 'ReserveCredit', mocked: true },
  );
});
