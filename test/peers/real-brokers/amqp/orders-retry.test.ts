import { useChoreography } from 'choreo-rehearsal/jest';
import { DESCRIPTOR, newCustomer, order } from '../../../../examples/orders/tests/shop';

// The orders example on RabbitMQ: what the customers service rejects waits in a delay queue, and then comes again.
const run = useChoreography(DESCRIPTOR);

beforeEach(() => void jest.spyOn(console, 'error').mockImplementation(() => {}));
afterEach(() => jest.restoreAllMocks());

const RETURNED = { from: 'customers.wait', reason: 'expired' };

/** The service fails on it. The broker keeps the event as it was published, and it is that which comes again. */
const withoutData = (event: unknown): object => ({ ...(event as object), data: undefined });

test('an event that is rejected once is retried, and stays one event with its history', async () => {
  const customer = await newCustomer(run, 100);
  run.broker().on({ operation: 'ReserveCredit', to: 'customers' }, { times: 1 }).alter(withoutData);

  expect(await order(run, customer, 60)).toBe('APPROVED');

  const [event, ...others] = run.trace.filter({ operation: 'ReserveCredit' }).messages;
  expect(others).toEqual([]);
  expect(event?.outcome).toBe('acknowledged');
  expect(event?.deliveries).toMatchObject([
    { to: 'customers', outcome: 'rejected' },
    { to: 'customers', outcome: 'acknowledged', deadLettered: RETURNED },
  ]);
  expect(run).toHaveMessage({ operation: 'CreditReserved' }, 1);
});

test('after three retries the service gives up, and the order stays pending', async () => {
  run.broker().on({ operation: 'ReserveCredit', to: 'customers' }).alter(withoutData);

  expect(await order(run, 'nobody', 60)).toBe('PENDING');

  const [event] = run.trace.filter({ operation: 'ReserveCredit' }).messages;
  expect(event?.deliveries.map(({ outcome }) => outcome)).toEqual([
    'rejected',
    'rejected',
    'rejected',
    'acknowledged',
  ]);
});
