import { MockResponse } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { DESCRIPTOR, priceOf } from '../market';

const run = useChoreography(DESCRIPTOR, { mock: ['registry', 'supermarket', 'shipper'] });

beforeEach(() => {
  const endpoints = [run.url('north'), run.url('south')];
  run.mock('registry').returnFor('getList', new MockResponse().replyWith({ endpoints }));
});

test('it asks every supermarket, and offers the lowest price', async () => {
  const offers = [2.5, 1.5].map((price) => ({ name: 'tea', price, stock: 9 }));
  run
    .mock('supermarket')
    .returnFor('searchForProduct', new MockResponse().whenReceive('tea').replyWithSequence(...offers));

  await priceOf(run, ['tea']);

  expect(run).toHaveMessage({ to: 'supermarket', operation: 'searchForProduct' }, 2);
  expect(run).toHaveMessage({ from: 'customer', kind: 'response', body: { total: 1.5 } });
});

test('it says so when no supermarket has a product', async () => {
  run
    .mock('supermarket')
    .returnFor('searchForProduct', new MockResponse().replyWithFault('UnknownProduct', { name: 'tea' }));

  await expect(priceOf(run, ['tea'])).rejects.toThrow('Nobody here sells tea.');
});
