import { readLoneSchema } from './read-lone-schema';
import { Validator } from './validation/validator';

test.each([
  [{ $ref: '#/$defs/sum', $defs: { sum: { type: 'numbr' } } }, '#/$defs/sum/type must be'],
  [{ prefixItems: [{ type: 'numbr' }] }, '#/prefixItems/0/type must be'],
  [{ unevaluatedProperties: 'no' }, '#/unevaluatedProperties must be'],
  [{ dependentRequired: { card: 'expiry' } }, '#/dependentRequired/card must be array'],
  [{ properties: { id: { pattern: '(' } } }, '#/properties/id/pattern must match format "regex"'],
  [{ patternProperties: { '(': true } }, '#/patternProperties must match format "regex"'],
])('%j is refused, since it would check less than it seems to', (schema, words) => {
  expect(() => readLoneSchema(schema)).toThrow(words);
});

test("draft 4's exclusive bounds hold at any depth", () => {
  const { root } = readLoneSchema({ items: { minimum: 0, exclusiveMinimum: true } });
  const check = new Validator().checkOf(root);
  expect(check([1, 0])).toEqual([{ path: '[1]', message: 'expected more than 0, received 0' }]);
});
