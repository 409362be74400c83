import { Item } from '@rehearsal/core';
import { field, group, integer, object, text, union } from '../fixtures/shape-builders';
import { completeValue } from './complete-value';

const anyText = expect.any(String);

test('adds what is required, and nothing else', () => {
  const line = object(field('name'), field('quantity', integer()));
  const shape = object(
    field('id'),
    field('note', text(), 0),
    field('line', line, 1, 9),
    field('tag', text(), 2, 9),
  );
  expect(completeValue(shape, { line: [{ name: 'milk' }] })).toEqual({
    id: anyText,
    line: [{ name: 'milk', quantity: expect.any(Number) }],
    tag: [anyText, anyText],
  });
});

test('keeps items, wrong values and unknown keys', () => {
  const item = Item.fromXml('<address/>');
  const shape = object(field('address', object(field('city'))), field('size', integer()));
  expect(completeValue(shape, { address: item, size: 'big', sise: 1 })).toEqual({
    address: item,
    size: 'big',
    sise: 1,
  });
});

test('follows the branch and the optional group that the partial picks', () => {
  const transfer = group('sequence', [field('iban'), field('bic')]);
  const shape = object(
    group('choice', [field('card'), transfer]),
    group('sequence', [field('from'), field('to')], 0),
  );
  expect(completeValue(shape, {})).toEqual({ card: anyText });
  expect(completeValue(shape, { bic: 'X', to: 'Y' })).toEqual({
    iban: anyText,
    bic: 'X',
    from: anyText,
    to: 'Y',
  });
});

test('keeps a repeated group in step', () => {
  const members = [field('key'), field('value')].map((member) => ({ ...member, repeated: true }));
  const shape = object(group('sequence', members, 0, Infinity));
  expect(completeValue(shape, { key: ['a', 'b'] })).toEqual({ key: ['a', 'b'], value: [anyText, anyText] });
});

test('picks the option of a union by its fields or its tag', () => {
  const pet = (kind: string, own: string): ReturnType<typeof object> => ({
    ...object(field('kind', text({ values: [kind] })), field(own)),
    additional: { kind: 'any' },
  });
  const shape = union(pet('cat', 'purr'), pet('dog', 'bark'));
  expect(completeValue(shape, { bark: 'woof' })).toEqual({ kind: 'dog', bark: 'woof' });
  expect(completeValue(shape, { kind: 'dog' })).toEqual({ kind: 'dog', bark: anyText });
});
