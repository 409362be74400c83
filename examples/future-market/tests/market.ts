import path from 'node:path';
import type { Run } from 'choreo-rehearsal';

export const DESCRIPTOR = path.join(__dirname, '..', 'future-market.yaml');

export function contractOf(role: string): string {
  return path.join(__dirname, '..', 'contracts', `${role}.wsdl`);
}

export interface PriceList {
  listId: string;
  total: number;
  offers: { product: string; price: number; supermarket: string }[];
}

export interface Receipt {
  total: number;
  orders: { orderId: string; total: number }[];
}

export const BUYER = { account: 'account-1', address: '1 Main Street' };

export async function priceOf(run: Run, products: string[]): Promise<PriceList> {
  return (await run.client('customer').request('getPriceOfProductList', { products })).value as PriceList;
}

export async function buy(run: Run, products: string[]): Promise<Receipt> {
  const { listId } = await priceOf(run, products);
  return (await run.client('customer').request('purchase', { listId, ...BUYER })).value as Receipt;
}
