import path from 'node:path';
import type { Run } from 'choreo-rehearsal';
import { call } from '../../common/tests/call';

export const DESCRIPTOR = path.join(__dirname, '..', 'orders.yaml');

export async function newCustomer(run: Run, creditLimit: number): Promise<string> {
  const body = { name: 'Corner shop', creditLimit };
  return (await call<{ customerId: string }>(run, 'customers', 'createCustomer', { body })).customerId;
}

/** Gives the order's status once the system has settled. */
export async function order(run: Run, customerId: string, total: number): Promise<string> {
  const { orderId } = await call<{ orderId: string }>(run, 'orders', 'createOrder', {
    body: { customerId, total },
  });
  return (await call<{ status: string }>(run, 'orders', 'getOrder', { path: { id: orderId } })).status;
}
