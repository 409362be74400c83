export const TOPIC = 'ordered';

export const ORDER_SCHEMA = {
  type: 'object',
  required: ['id', 'customer', 'total'],
  properties: {
    id: { type: 'integer' },
    customer: { type: 'string', minLength: 1 },
    total: { type: 'number', minimum: 0 },
  },
};

export function order(id: number): Buffer {
  return Buffer.from(JSON.stringify({ id, customer: `customer ${id % 100}`, total: 12.5 }));
}
