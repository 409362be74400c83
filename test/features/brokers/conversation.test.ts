import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import path from 'node:path';
import { Choreography, Role, Service, type RSClient, type TraceOptions } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { listen } from 'soap';
import { start as startCustomers } from '../../../examples/orders/services/customers';
import { start as startOrders } from '../../../examples/orders/services/orders';
import { PATIENTLY, TEST_BROKER_URL } from '../../support/test-broker';

const ROOT = path.join(__dirname, '../../..');
const WSDL = path.join(ROOT, 'docs/samples/orders.wsdl');
const BUYERS = Array.from({ length: 21 }, (_, index) => index + 1);

interface Purchase {
  readonly line: { quantity: number }[];
  readonly note: string;
}

/** A SOAP front for the REST order service. It reads the customer's id from the order's note. */
async function startDesk({
  PORT,
  ORDERS_URL,
  PASS_ON,
}: Readonly<Record<string, string>>): Promise<() => void> {
  async function placeOrder(
    { line, note }: Purchase,
    _: unknown,
    __: unknown,
    incoming?: IncomingMessage,
  ): Promise<object> {
    const total = Number(line[0]?.quantity);
    const context = PASS_ON ? { [PASS_ON]: String(incoming?.headers[PASS_ON]) } : {};
    const reply = await fetch(new URL('orders', `${ORDERS_URL?.replace(/\/$/, '')}/`), {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...context },
      body: JSON.stringify({ customerId: note, total }),
    });
    const { orderId } = (await reply.json()) as { orderId: string };
    return { orderId: orderId.replace('order-', ''), total };
  }
  const server = createServer();
  await once(server.listen(Number(PORT), '127.0.0.1'), 'listening');
  await new Promise((resolve) => {
    listen(server, '/soap', { Orders: { OrdersPort: { placeOrder } } }, readFileSync(WSDL, 'utf8'), resolve);
  });
  return () => server.close().closeAllConnections();
}

function shop(deskEnv: Record<string, string>, trace: TraceOptions): Choreography {
  const env = { BROKER_URL: '${events.url}' };
  const restRole = (name: string): Role =>
    new Role(name, path.join(ROOT, `examples/orders/contracts/${name}.yaml`));
  return new Choreography({
    roles: [new Role('desk', WSDL), restRole('orders'), restRole('customers')],
    services: [
      new Service({ name: 'desk', start: startDesk, env: { ORDERS_URL: '${orders.url}', ...deskEnv } }),
      new Service({ name: 'orders', start: startOrders, env }),
      new Service({ name: 'customers', start: startCustomers, env }),
    ],
    brokers: { events: { url: TEST_BROKER_URL, ...PATIENTLY } },
    trace,
  });
}

describe.each([
  ['traceparent', shop({ PASS_ON: 'traceparent' }, {})],
  [
    'payload fields that differ by operation',
    shop(
      {},
      { correlate: { placeOrder: 'note', createOrder: ['customerId', 'orderId'], '*': 'correlationId' } },
    ),
  ],
])('by %s', (_, choreography) => {
  const run = useChoreography(choreography);

  test('one conversation is followed across SOAP, REST and events while 20 others run', async () => {
    for (const n of BUYERS) {
      await run
        .client<RSClient>('customers')
        .request('createCustomer', { body: { name: `${n}`, creditLimit: 10 } });
    }
    run.trace.reset();
    // No purchase gets past either hop until all have come that far.
    const calls = run.edge('desk', 'orders').on({ operation: 'createOrder' }).hold();
    const events = run.broker().on({ operation: 'ReserveCredit' }).hold();
    const purchases = BUYERS.map((quantity) =>
      run
        .client('desk')
        .with(PATIENTLY)
        .request('placeOrder', {
          line: [{ sku: 'TEA-1', quantity }],
          payment: { '@xsi:type': 'Card', holder: 'Buyer' },
          note: `customer-${quantity}`,
        }),
    );
    await run.trace.waitFor({ operation: 'createOrder' }, { count: BUYERS.length, ...PATIENTLY });
    calls.release();
    await Promise.all(purchases);
    events.release();
    await run.settled(PATIENTLY);

    const { conversation } = await run.trace.waitFor({
      operation: 'placeOrder',
      body: { note: 'customer-13' },
    });
    const followed = run.trace
      .conversations()
      .find(({ messages }) => messages[0]!.conversation === conversation)!;
    expect(followed).toHaveMessagesInOrder(
      { from: 'test', to: 'desk', operation: 'placeOrder', body: { line: [{ quantity: 13 }] } },
      { from: 'desk', to: 'orders', operation: 'createOrder', body: { total: 13 } },
      { from: 'orders', to: 'customers', operation: 'ReserveCredit', body: { data: { total: 13 } } },
      { from: 'customers', to: 'orders', operation: 'CreditReservationFailed' },
    );
    expect(followed).toHaveMessage({ kind: 'response', from: 'desk', body: { total: 13 } });
    expect(run.trace.conversations().map(({ length }) => length)).toEqual(BUYERS.map(() => 6));
  });
});
