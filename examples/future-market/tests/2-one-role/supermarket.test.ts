import { MockResponse } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { BUYER, DESCRIPTOR } from '../market';

const run = useChoreography(DESCRIPTOR, {
  mock: { customer: {}, registry: {}, shipper: { fallback: 'sample' } },
  services: { north: { env: { STOCK: 5 } } },
  setUp: false,
});

function purchase(item: { name: string; quantity: number; price?: number }): Promise<unknown> {
  return run.client('north').request('purchase', { items: [item], ...BUYER });
}

test('it registers the address at which it can be called', async () => {
  run
    .mock('registry')
    .returnFor('addSupermarket', new MockResponse().whenReceive('*').replyWith('registered'));

  await run.client('north').request('registerSupermarket');

  expect(run).toHaveMessage({ from: 'supermarket', to: 'registry', body: { endpoint: run.url('north') } });
});

test('it takes the payment, and then books one delivery', async () => {
  await purchase({ name: 'milk', quantity: 2 });

  expect(run).toHaveMessagesInOrder(
    { from: 'supermarket', operation: 'pay', body: { amount: 2.4 } },
    { from: 'supermarket', operation: 'setDeliveryData', body: { order: { address: BUYER.address } } },
  );
  expect(run).toHaveMessage({ from: 'supermarket', to: 'shipper' }, 1);
});

test('it charges its own price, whatever the caller says', async () => {
  await purchase({ name: 'coffee', quantity: 1, price: 0.01 });

  expect(run).toHaveMessage({ from: 'supermarket', operation: 'pay', body: { amount: 7.9 } });
});

test('it ships nothing when the bank declines', async () => {
  run.mock('bank').returnFor('pay', new MockResponse().replyWithFault(402, { reason: 'no funds' }));

  const outcome = await purchase({ name: 'bread', quantity: 1 }).catch((fault: unknown) => fault);

  expect(run).not.toHaveMessage({ from: 'supermarket', to: 'shipper' });
  expect(outcome).toMatchObject({ reason: 'The payment was declined: no funds.' });
});

test('it does not sell the same apples to two buyers at once', async () => {
  const payment = run.edge('supermarket', 'bank').on({ operation: 'pay' }, { nth: 1 }).hold();
  const first = purchase({ name: 'apples', quantity: 3 });
  await payment.fired();

  await purchase({ name: 'apples', quantity: 3 }).catch(() => undefined);
  payment.release();
  await first;

  expect(run).toHaveMessage({ from: 'supermarket', kind: 'fault', body: { name: 'OutOfStock' } });
  expect(run).toHaveMessage({ from: 'supermarket', operation: 'pay' }, 1);
});
