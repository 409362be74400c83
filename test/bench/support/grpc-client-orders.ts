export const ORDERS = 'test/bench/support/grpc-client-orders.proto';

function orderOf(lineCount: number): object {
  return {
    order_id: 'order-1',
    customer: 1_000_000_007,
    state: 'PAID',
    address: { street: '12 Market Street', city: 'Springfield', zip: 12345 },
    lines: Array.from({ length: lineCount }, (_, index) => ({
      name: `product number ${index}`,
      quantity: index + 1,
      price: { currency: 'EUR', units: 10 + index, nanos: 990_000_000 },
      weight: index + 0.25,
      is_gift: index % 2 === 0,
    })),
    labels: { channel: 'web', campaign: 'spring' },
  };
}

/** Each is the request and the reply. `batch` calls make one measurement. */
export const MESSAGES: Readonly<Record<string, { readonly order: object; readonly batch: number }>> = {
  small: { order: { order_id: 'order-1', customer: 7 }, batch: 4000 },
  realistic: { order: orderOf(20), batch: 3000 },
  large: { order: orderOf(2000), batch: 64 },
};

export function messageNamed(name: string | undefined): (typeof MESSAGES)[string] {
  const found = MESSAGES[name ?? ''];
  if (found === undefined) throw new Error(`There is no message "${name}".`);
  return found;
}
