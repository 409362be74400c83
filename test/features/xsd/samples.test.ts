import fc from 'fast-check';
import { useSchemas } from './schema-rig';
import { choice, element, MANY, OPTIONAL, order, orderOf, restriction, simpleType } from './schema-text';

const load = useSchemas();

async function generated(field: string): Promise<unknown[]> {
  const { operation } = await load({ schema: orderOf(field) });
  return fc
    .sample(operation.arbitrary('request'), { seed: 1, numRuns: 300 })
    .map((value) => (value as { v: unknown }).v);
}

test('a sample is plausible, and depends only on its seed', async () => {
  const schema = orderOf(
    element('email'),
    element('quantity', 'int'),
    element('born', 'date'),
    element('website', 'anyURI'),
  );
  const [first, second] = [(await load({ schema })).operation, (await load({ schema })).operation];
  const sample = first.sample('request', { seed: 7 }) as Record<string, unknown>;
  expect(sample.email).toMatch(/^[\w.]+@example\.com$/);
  expect(sample.quantity).toBeGreaterThan(0);
  expect(sample.born).toMatch(/^(19|20)\d\d-\d\d-\d\d$/);
  expect(sample.website).toMatch(/^https:\/\/example\.com/);
  expect(second.sample('request', { seed: 7 })).toEqual(sample);
  expect(second.sample('request', { seed: 8 })).not.toEqual(sample);
});

test('samples take each branch of a choice', async () => {
  const { operation } = await load({ schema: order(choice(['a', 'b', 'c'].map((name) => element(name)))) });
  const taken = Array.from({ length: 20 }, (_, seed) =>
    Object.keys(operation.sample('request', { seed }) as object).join(),
  );
  expect(new Set(taken)).toEqual(new Set(['a', 'b', 'c']));
});

test.each([
  ['an int', element('v', 'int'), [-2147483648, 0, 2147483647]],
  ['a long', element('v', 'long'), ['-9223372036854775808', '9223372036854775807']],
  ['a double', element('v', 'double'), [Infinity, NaN]],
  [
    'an open range',
    element('v', simpleType(restriction('int', { minExclusive: 10, maxExclusive: 9000 }))),
    [11, 8999],
  ],
  [
    'a span of dates',
    element('v', simpleType(restriction('date', { minInclusive: '1900-01-01', maxInclusive: '2099-12-31' }))),
    ['1900-01-01', '2099-12-31'],
  ],
  [
    'an optional nillable string',
    element('v', 'string', `${OPTIONAL} nillable="true"`),
    [undefined, null, ''],
  ],
  ['a repeated element', element('v', 'boolean', MANY), [[], [true]]],
])('the arbitrary for %s reaches its boundaries', async (_, field, boundaries) => {
  const values = await generated(field);
  for (const boundary of boundaries) expect(values).toContainEqual(boundary);
});

test('a failing value shrinks to a small one that is still valid', async () => {
  const { operation } = await load({
    schema: orderOf(
      element('note', 'string', MANY),
      element('v', simpleType(restriction('int', { minInclusive: 5, maxInclusive: 1000 }))),
    ),
  });
  const { counterexample } = fc.check(
    fc.property(operation.arbitrary('request'), () => false),
    { seed: 3 },
  );
  expect(counterexample).toEqual([{ note: [], v: 5 }]);
});
