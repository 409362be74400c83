import path from 'node:path';
import { Choreography, type Message, type Run, type ServiceOptions } from 'choreo-rehearsal';
import { PATIENTLY } from '../../../support/test-broker';

export const SHOP = path.join(__dirname, 'fixtures/shop.yaml');
export const BILLING = path.join(__dirname, 'fixtures/billing.cjs');

/** The service publishes before it commits, so there is no silence to wait out. */
export const SETTLE = { ...PATIENTLY, quietFor: 0 };

export async function enactShop(billing: ServiceOptions = {}): Promise<Run> {
  return (await Choreography.load(SHOP)).enact({ services: { billing } });
}

export async function order(run: Run, id: number, items = 2, partition?: number): Promise<Message> {
  const event = await run
    .broker()
    .publish('orders', { id, items }, { from: 'shop', key: `order-${id}`, partition });
  await run.settled(SETTLE);
  return event;
}

export function paymentsIn({ trace }: Run): unknown[] {
  return trace.filter({ operation: 'pay' }).messages.map(({ body }) => body?.value);
}
