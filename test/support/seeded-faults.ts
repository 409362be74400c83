import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const root = path.resolve(__dirname, '../..');

export interface SeededFault {
  /** The built service to change. */
  readonly service: 'customer' | 'registry' | 'shipper' | 'supermarket';
  /** Each text, which must be there, and what replaces it. */
  readonly changes: readonly (readonly [string, string])[];
}

const PAYMENT = 'await pay(orderId, order.account, total);';
const BOOKING = 'await bookDelivery(orderId, order.address, items);';

export const SEEDED_FAULTS = {
  'ships an unpaid order': {
    service: 'supermarket',
    changes: [[PAYMENT, 'await pay(orderId, order.account, total).catch(() => {});']],
  },
  'trusts a price sent by the caller': {
    service: 'supermarket',
    changes: [['productNamed(item.name).price *', '(item.price ?? productNamed(item.name).price) *']],
  },
  'sells more than is in stock under concurrent purchases': {
    service: 'supermarket',
    changes: [
      ['changeStock(items, -1);', ''],
      ['changeStock(items, 1);', ''],
      [BOOKING, `changeStock(items, -1); ${BOOKING}`],
    ],
  },
  'never registers': {
    service: 'supermarket',
    changes: [['await call("registry",', 'await (async () => ({ status: "registered" }))("registry",']],
  },
  'picks the dearest offer': {
    service: 'customer',
    changes: [['one.price - other.price', 'other.price - one.price']],
  },
  'books the delivery twice': { service: 'supermarket', changes: [[BOOKING, `${BOOKING} ${BOOKING}`]] },
} as const satisfies Record<string, SeededFault>;

/** Only load shows it, so it is caught by the example's scalability test, which `npm run bench` runs. */
export const HOLDS_A_LOCK: SeededFault = {
  service: 'supermarket',
  changes: [
    [
      PAYMENT,
      `const before = globalThis.lock; let unlock; globalThis.lock = new Promise((resolve) => (unlock = resolve));
       await before; try { ${PAYMENT} } finally { unlock(); }`,
    ],
  ],
};

export interface MarketCopy extends Disposable {
  readonly folder: string;
  readonly descriptor: string;
}

/** A copy of Future Market, tests included, with one fault in it. The example's own files are never changed. */
export function marketWith({ service, changes }: SeededFault): MarketCopy {
  // Inside the package, so that the copy finds its dependencies.
  mkdirSync(path.join(root, '.rehearsal'), { recursive: true });
  const folder = mkdtempSync(path.join(root, '.rehearsal/market-'));
  cpSync(path.join(root, 'examples/future-market'), folder, { recursive: true });
  const file = path.join(folder, 'dist', `${service}.js`);
  const patched = changes.reduce(
    (code, [old, replacement]) => {
      if (!code.includes(old)) throw new Error(`The ${service} service no longer has "${old}".`);
      return code.replace(old, () => replacement);
    },
    readFileSync(file, 'utf8'),
  );
  writeFileSync(file, patched);
  return {
    folder,
    descriptor: path.join(folder, 'future-market.yaml'),
    [Symbol.dispose]: () => rmSync(folder, { recursive: true, force: true }),
  };
}
