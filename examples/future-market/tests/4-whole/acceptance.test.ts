import { useChoreography } from 'choreo-rehearsal/jest';
import { buy, BUYER, DESCRIPTOR, priceOf } from '../market';

const run = useChoreography(DESCRIPTOR);

test('each product is offered where it is cheapest', async () => {
  const { total, offers } = await priceOf(run, ['milk', 'bread', 'coffee']);

  expect(offers).toEqual([
    { product: 'milk', price: 1.2, supermarket: run.url('north') },
    { product: 'bread', price: 1.95, supermarket: run.url('south') },
    { product: 'coffee', price: 6.75, supermarket: run.url('east') },
  ]);
  expect(total).toBe(9.9);
  expect(run).toHaveMessage({ to: 'supermarket', operation: 'searchForProduct' }, 9);
});

test('a shopper buys, and follows the delivery', async () => {
  const { total, orders } = await buy(run, ['milk', 'milk']);
  const delivery = await run.client('customer').request('getDeliveryData', orders[0]?.orderId);

  expect(total).toBe(2.4);
  expect(delivery).toMatchItem({ orderId: orders[0]?.orderId, address: BUYER.address, status: 'booked' });
  expect(run).toHaveMessagesInOrder(
    { from: 'shopper', to: 'customer', operation: 'purchase' },
    { from: 'customer', to: 'registry', operation: 'getList' },
    { from: 'customer', toService: 'north', operation: 'purchase' },
    { from: 'supermarket', to: 'bank', body: { amount: 2.4 } },
    { from: 'supermarket', to: 'shipper', operation: 'setDeliveryData' },
    { from: 'customer', to: 'shipper', operation: 'getDeliveryData' },
  );
});

test('a shopper is told when the shipper is down, and is served again once it is back', async () => {
  await run.service('shipper').kill();
  await expect(buy(run, ['milk'])).rejects.toThrow();

  await run.service('shipper').restart();

  expect(await buy(run, ['milk'])).toMatchObject({ total: 1.2 });
});
