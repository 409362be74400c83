import { isDeepStrictEqual } from 'node:util';
import { useSchemas } from './schema-rig';
import { element, order, orderOf, sequence } from './schema-text';

const load = useSchemas();
const numbers = Array.from({ length: 5000 }, (_, index) => index);

test.each([
  [
    'a counted, repeated sequence',
    order(sequence([element('key', 'int'), element('value', 'int')], 'maxOccurs="999999"')),
    { key: numbers, value: numbers },
  ],
  [
    'megabytes of binary data',
    orderOf(element('file', 'base64Binary')),
    { file: Buffer.alloc(4_000_000, 251) },
  ],
])('%s goes there and back', async (_, schema, value) => {
  const { reply } = await (await load({ schema })).echo(value);
  expect(reply.violations).toEqual([]);
  expect(isDeepStrictEqual(Object.entries(reply.body?.value ?? {}), Object.entries(value))).toBe(true);
});
