import { MockResponse } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { DESCRIPTOR, newCustomer, order } from './shop';

describe('both services', () => {
  const run = useChoreography(DESCRIPTOR);

  test("orders are approved while the customer's credit lasts", async () => {
    const customer = await newCustomer(run, 100);

    expect(await order(run, customer, 60)).toBe('APPROVED');
    expect(await order(run, customer, 40.01)).toBe('REJECTED');
    expect(await order(run, customer, 40)).toBe('APPROVED');
  });

  test('the order of an unknown customer is rejected', async () => {
    expect(await order(run, 'nobody', 1)).toBe('REJECTED');
    expect(run).toHaveMessage({ from: 'customers', to: 'orders', operation: 'CreditReservationFailed' });
  });

  test('an order stays pending if the answer is lost', async () => {
    run.edge('customers', 'orders').on({ operation: 'CreditReserved' }).drop();

    expect(await order(run, await newCustomer(run, 100), 60)).toBe('PENDING');
  });
});

describe('the order service, with customers mocked', () => {
  const run = useChoreography(DESCRIPTOR, { mock: ['customers'] });

  test('asks for the total, and follows the answer', async () => {
    const approve = new MockResponse()
      .whenReceive({ data: { customerId: 'customer-7', total: 60 } })
      .andPublish<{ correlationId: string }>('CreditReserved', ({ value: { correlationId } }) => ({
        type: 'CreditReserved',
        correlationId,
      }));
    run.eventMock('customers').returnFor('ReserveCredit', approve);

    expect(await order(run, 'customer-7', 60)).toBe('APPROVED');
  });
});
