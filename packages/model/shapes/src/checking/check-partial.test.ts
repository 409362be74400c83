import { Item } from '@rehearsal/core';
import { field, integer, object, text, union } from '../fixtures/shape-builders';
import { checkPartial } from './check-partial';

const order = object(
  field('status', text({ values: ['open', 'shipped'] })),
  field('due', union(text({ format: 'date' }), { kind: 'null' })),
  field('line', object(field('quantity', integer())), 0, 9),
);

test.each([
  {},
  { status: /^o/, due: new Date(), line: expect.any(Array) },
  { due: null, line: [{ quantity: () => true }, Item.fromXml('<line/>'), { quantity: 2n }] },
])('a pattern that could match passes: %#', (partial) => {
  expect(checkPartial(order, partial)).toEqual([]);
});

test.each([
  [{ line: [{ quantty: 1 }] }, 'line[0].quantty', 'is not a field. Did you mean "quantity"?'],
  [{ line: [{ quantity: '1' }] }, 'line[0].quantity', 'expected an integer, not "1"'],
  [{ line: { quantity: 1 } }, 'line', 'may repeat, so it is always an array; write [{ quantity: 1 }]'],
  [
    { status: 'shiped' },
    'status',
    'expected one of "open", "shipped", not "shiped". Did you mean "shipped"?',
  ],
  [{ due: 5 }, 'due', 'expected a string or null, not 5'],
])('%j never could', (partial, path, message) => {
  expect(checkPartial(order, partial)).toEqual([{ path, message }]);
});
