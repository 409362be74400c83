import { randomUUID } from 'node:crypto';
import { CATALOGUES } from './lib/catalogues';
import { DeclaredFault, outOfStock, unknownProduct } from './lib/declared-fault';
import { setting } from './lib/environment';
import { sum } from './lib/money';
import { call } from './lib/soap-client';
import { serve } from './lib/soap-server';
import { traceHeaders } from './lib/trace-context';

interface Item {
  name: string;
  quantity: number;
  price?: number;
}

const shop = setting('SHOP');
const products = new Map(
  Object.entries(CATALOGUES[shop] ?? {}).map(([name, price]) => [
    name,
    { price, stock: Number(setting('STOCK', '1000')) },
  ]),
);

function productNamed(name: string): { price: number; stock: number } {
  const product = products.get(name);
  if (product === undefined) throw unknownProduct(name);
  return product;
}

function reserve(items: readonly Item[]): void {
  for (const { name } of items) {
    const wanted = items.reduce((total, item) => total + (item.name === name ? item.quantity : 0), 0);
    const { stock } = productNamed(name);
    if (wanted > stock) throw outOfStock(name, stock);
  }
  changeStock(items, -1);
}

function changeStock(items: readonly Item[], sign: number): void {
  for (const { name, quantity } of items) productNamed(name).stock += sign * quantity;
}

async function pay(orderId: string, account: string, amount: number): Promise<void> {
  const response = await fetch(`${setting('BANK_URL')}/payments`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...traceHeaders() },
    body: JSON.stringify({ orderId, account, amount }),
  });
  const body = await response.text();
  if (response.ok) return;
  if (response.status !== 402) throw new Error(`The bank answered HTTP ${response.status}.`);
  const { reason } = JSON.parse(body) as { reason: string };
  throw new DeclaredFault('PaymentDeclined', { reason }, `The payment was declined: ${reason}.`);
}

async function bookDelivery(orderId: string, address: string, items: readonly Item[]): Promise<void> {
  const parcels = items.map(({ name, quantity }) => ({ name, quantity }));
  await call('shipper', setting('SHIPPER_URL'), 'setDeliveryData', {
    order: { orderId, address, items: parcels },
  });
}

serve('supermarket', {
  async registerSupermarket({ endpoint = setting('ADVERTISED_URL') }: { endpoint?: string }) {
    const { status } = await call<{ status: string }>('registry', setting('REGISTRY_URL'), 'addSupermarket', {
      endpoint,
    });
    return { status };
  },

  searchForProduct({ name }: { name: string }) {
    return { name, ...productNamed(name) };
  },

  async purchase(order: { items: Item[]; address: string; account: string }) {
    const items = order.items.map((item) => ({ ...item, quantity: Number(item.quantity) }));
    if (!items.every(({ quantity }) => quantity >= 1)) throw new Error('A quantity must be 1 or more.');
    const total = sum(items.map((item) => productNamed(item.name).price * item.quantity));
    const orderId = `${shop}-${randomUUID().slice(0, 8)}`;
    // Before the first wait, so that two purchases at once cannot both take the last one.
    reserve(items);
    try {
      await pay(orderId, order.account, total);
    } catch (error) {
      changeStock(items, +1);
      throw error;
    }
    await bookDelivery(orderId, order.address, items);
    return { orderId, total };
  },
});
