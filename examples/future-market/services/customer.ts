import { DeclaredFault, outOfStock, unknownProduct } from './lib/declared-fault';
import { setting } from './lib/environment';
import { sum } from './lib/money';
import { Slots } from './lib/slots';
import { call } from './lib/soap-client';
import { serve } from './lib/soap-server';

interface Quote {
  supermarket: string;
  price: number;
  stock: number;
}

interface Offer {
  product: string;
  price: number;
  supermarket: string;
}

const slots = new Slots(Number(setting('SLOTS', '2')), Number(setting('WORK_TIME', '0')));

async function askPrice(supermarket: string, name: string): Promise<Quote[]> {
  try {
    const { price, stock } = await call<Quote>('supermarket', supermarket, 'searchForProduct', { name });
    return [{ supermarket, price: Number(price), stock: Number(stock) }];
  } catch (error) {
    if (error instanceof DeclaredFault && error.faultName === 'UnknownProduct') return [];
    throw error;
  }
}

function cheapest(product: string, wanted: number, quotes: readonly Quote[]): Offer {
  if (quotes.length === 0) throw unknownProduct(product);
  const [best] = quotes.filter(({ stock }) => stock >= wanted).sort((one, other) => one.price - other.price);
  if (best === undefined) throw outOfStock(product, Math.max(...quotes.map(({ stock }) => stock)));
  return { product, price: best.price, supermarket: best.supermarket };
}

/** Unlike `Promise.all`, it leaves no call under way when it fails. */
async function allOf<Result>(calls: readonly Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(calls);
  return await Promise.all(calls);
}

/** One offer for each entry of the list. */
async function findOffers(products: readonly string[]): Promise<Offer[]> {
  const { endpoints = [] } = await call<{ endpoints?: string[] }>(
    'registry',
    setting('REGISTRY_URL'),
    'getList',
    {},
  );
  const names = [...new Set(products)];
  const quotes = await allOf(
    names.map((name) => allOf(endpoints.map((endpoint) => askPrice(endpoint, name)))),
  );
  return products.map((product) => {
    const wanted = products.filter((name) => name === product).length;
    return cheapest(product, wanted, quotes[names.indexOf(product)]?.flat() ?? []);
  });
}

// A list's id holds the list, so that any node can serve the purchase that follows.
function idOfList(products: readonly string[]): string {
  return Buffer.from(JSON.stringify(products)).toString('base64url');
}

function listWithId(listId: string): string[] {
  try {
    const products = (JSON.parse(Buffer.from(listId, 'base64url').toString()) as unknown[]).map(String);
    if (products.length > 0) return products;
  } catch {
    // Not an id of ours.
  }
  throw new DeclaredFault('UnknownList', { listId }, `There is no list ${listId}.`);
}

serve('customer', {
  async getPriceOfProductList({ products }: { products: string[] }) {
    await slots.work();
    const offers = await findOffers(products);
    return { listId: idOfList(products), total: sum(offers.map(({ price }) => price)), offers };
  },

  async purchase({ listId, account, address }: { listId: string; account: string; address: string }) {
    await slots.work();
    const offers = await findOffers(listWithId(listId));
    const orders = await allOf(
      [...new Set(offers.map(({ supermarket }) => supermarket))].map(async (supermarket) => {
        const items = offers
          .filter((offer) => offer.supermarket === supermarket)
          .map(({ product, price }) => ({ name: product, quantity: 1, price }));
        const order = await call<{ orderId: string; total: number }>('supermarket', supermarket, 'purchase', {
          items,
          address,
          account,
        });
        return { orderId: order.orderId, total: Number(order.total) };
      }),
    );
    return { total: sum(orders.map(({ total }) => total)), orders };
  },

  async getDeliveryData({ orderId }: { orderId: string }) {
    return await call<object>('shipper', setting('SHIPPER_URL'), 'getDeliveryData', { orderId });
  },
});
