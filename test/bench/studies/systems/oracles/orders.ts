import assert from 'node:assert/strict';
import fc from 'fast-check';
import { asSent, checkNewId, drawn, replyOf, SELDOM, type RandomTest } from './random-test';

const ORDER = fc.record({
  customer: fc.oneof({ arbitrary: fc.nat(1), weight: 7 }, { arbitrary: fc.constant(-1), weight: 1 }),
  cents: fc.nat(10_000),
  /** Asks for all the credit that is left plus this, to stand on the boundary. */
  beyondCredit: fc.constantFrom(undefined, undefined, undefined, 0, 1),
  hasFraction: SELDOM,
});
const SCRIPT = fc.record({
  limits: fc.array(fc.nat(20_000), { minLength: 2, maxLength: 2 }),
  orders: fc.array(ORDER, { minLength: 4, maxLength: 7 }),
});

export const ordersTest: RandomTest = async (run, seed) => {
  const script = drawn(SCRIPT, seed);
  const customers: { id: string; credit: number }[] = [];
  for (const credit of script.limits) {
    const body = { name: 'Corner shop', creditLimit: credit / 100 };
    const { customerId } = await replyOf<{ customerId: string }>(
      run,
      ['customers', 'createCustomer'],
      { body },
      201,
    );
    customers.push({
      id: checkNewId(
        customerId,
        customers.map(({ id }) => id),
      ),
      credit,
    });
  }

  const expected = new Map<string, object>();
  for (const order of script.orders) {
    const customer = customers[order.customer];
    const cents =
      customer && order.beyondCredit !== undefined ? customer.credit + order.beyondCredit : order.cents;
    const customerId = customer?.id ?? 'nobody';
    const body = { customerId, total: asSent(cents, order.hasFraction) };
    const { orderId } = await replyOf<{ orderId: string }>(run, ['orders', 'createOrder'], { body }, 202);
    const isApproved = customer !== undefined && cents <= customer.credit;
    if (isApproved) customer.credit -= cents;
    const status = isApproved ? 'APPROVED' : 'REJECTED';
    expected.set(checkNewId(orderId, [...expected.keys()]), {
      orderId,
      customerId,
      total: cents / 100,
      status,
    });
  }

  for (const [id, order] of expected) {
    assert.deepEqual(await replyOf(run, ['orders', 'getOrder'], { path: { id } }, 200), order);
  }
  await replyOf(run, ['orders', 'getOrder'], { path: { id: 'nothing' } }, 404);
};
