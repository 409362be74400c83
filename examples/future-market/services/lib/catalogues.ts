/** Each supermarket's prices. No one of them is cheapest for everything. */
export const CATALOGUES: Record<string, Record<string, number>> = {
  north: { milk: 1.2, bread: 2.4, coffee: 7.9, apples: 3.1 },
  south: { milk: 1.35, bread: 1.95, coffee: 8.4, cheese: 5.6 },
  east: { milk: 1.5, bread: 2.1, coffee: 6.75, apples: 2.8, cheese: 6.2 },
};
