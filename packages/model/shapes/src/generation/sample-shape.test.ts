import fc from 'fast-check';
import { decimal, field, group, integer, object, recursive, text, union } from '../fixtures/shape-builders';
import type { Shape } from '../shape';
import { arbitraryOf } from './arbitrary-of';
import { sampleShape } from './sample-shape';

const SEEDS = Array.from({ length: 40 }, (_, index) => index);

/** Samples and boundary values alike. */
function valuesOf<Value>(shape: Shape): Value[] {
  const samples = SEEDS.map((seed) => sampleShape(shape, { seed }));
  return [...samples, ...fc.sample(arbitraryOf(shape), { seed: 1, numRuns: 150 })] as Value[];
}

describe('text', () => {
  test.each([
    [/^[A-Z]{2}\d{2}[A-Z0-9]{11,30}$/u, 0, 34],
    [/^(?:(?![aeiou])[a-z])+$/u, 12, 12],
    [/^\p{Lu}\p{Ll}+( \p{Lu}\p{Ll}+)*$/u, 30, 31],
    [/^[\u0400-\u04ff]{3}$/u, 0, 9],
    [/^(?=.*\d)(?=.*[A-Z])(?=.*[^\w]).{8,}$/u, 0, 64],
    [/^(ab|cde)\1-\d*$/u, 9, 9],
    [/^(\d{3}|\d{10})$/u, 5, 20],
    [/^\S+@\S+\.\S+$/u, 0, 20],
    [/\d/u, 15, 15],
    [/^.*$/u, 300, 400],
  ])('matches %s with %i to %i characters', (pattern, minLength, maxLength) => {
    for (const value of valuesOf<string>(text({ patterns: [pattern], minLength, maxLength }))) {
      expect(value).toMatch(pattern);
      expect([...value].length).toBeGreaterThanOrEqual(minLength);
      expect([...value].length).toBeLessThanOrEqual(maxLength);
    }
  });

  test('suits the name of its field', () => {
    const names = ['contactEmail', 'callbackURL', 'zip_code', 'currency', 'createdAt'];
    expect(sampleShape(object(...names.map((name) => field(name)), field('latitude', decimal())))).toEqual({
      contactEmail: expect.stringMatching(/^\w+@example\.com$/),
      callbackURL: expect.stringMatching(/^https:\/\/example\.com\//),
      zip_code: expect.stringMatching(/^\d{5}$/),
      currency: expect.stringMatching(/^[A-Z]{3}$/),
      createdAt: expect.stringMatching(/^202\d-\d\d-\d\dT/),
      latitude: expect.any(Number),
    });
  });

  test('stays on example.com under a pattern that asks for any address', () => {
    const shape = text({ format: 'anyURI', patterns: [/^https?:\/\/.+$/u] });
    for (const value of valuesOf<string>(shape)) expect(new URL(value).host).toBe('example.com');
  });

  test('never repeats an ID', () => {
    const shape = object(field('id', text({ format: 'ID', patterns: [/^[a-f]$/u] }), 5, 5));
    for (const { id } of valuesOf<{ id: string[] }>(shape)) expect(new Set(id).size).toBe(5);
  });
});

describe('numbers', () => {
  test.each<[Parameters<typeof decimal>[0], (value: number) => boolean]>([
    [
      { minimum: '0', maximum: '0.001', minimumExcluded: true, maximumExcluded: true },
      (n) => n > 0 && n < 0.001,
    ],
    [{ maximum: '-1000', integer: true }, (n) => n <= -1000 && Number.isInteger(n)],
    [{ totalDigits: 3, fractionDigits: 2, minimum: '500' }, (n) => /^[5-9]\d\d$/.test(String(n))],
    [{ multipleOf: '0.25', minimum: '1.1', maximum: '9' }, (n) => n % 0.25 === 0 && n >= 1.25 && n <= 9],
    [{ multipleOf: '2.5', integer: true, maximum: '1e3', minimum: '-1e3' }, (n) => n % 5 === 0],
    [{ patterns: [/^7\d{4}$/u], integer: true }, (n) => n >= 70_000 && n < 80_000],
  ])('meet %j', (facets, isValid) => {
    expect(valuesOf<number>(decimal(facets)).filter((value) => !isValid(Number(value)))).toEqual([]);
  });

  test('reach both ends of a long exactly', () => {
    const values = valuesOf(integer({ minimum: '-9223372036854775808', maximum: '9223372036854775807' }));
    expect(values).toEqual(expect.arrayContaining(['-9223372036854775808', '9223372036854775807', 0]));
  });
});

describe('structure', () => {
  test('takes one branch of a choice, and each of them in time', () => {
    const shape = object(group('choice', [field('card'), group('sequence', [field('iban'), field('bic')])]));
    expect(new Set(valuesOf<object>(shape).map((value) => Object.keys(value).join()))).toEqual(
      new Set(['card', 'iban,bic']),
    );
  });

  test('keeps the members of a repeated group in step', () => {
    const members = [field('key'), field('value')].map((member) => ({ ...member, repeated: true }));
    const values = valuesOf<{ key: string[]; value: string[] }>(object(group('sequence', members, 0, 3)));
    expect(new Set(values.map(({ key, value }) => `${key.length}/${value.length}`))).toEqual(
      new Set(['0/0', '1/1', '2/2', '3/3']),
    );
  });

  test.each([
    [
      'optional children',
      recursive((self) => Array.from({ length: 60 }, (_, n) => field(`f${n}`, self, 0, Infinity))),
    ],
    [
      'a choice',
      recursive((self) => [group('choice', [field('sum', self, 2, 9), field('number', integer())])]),
    ],
    [
      'nillable children',
      recursive((self) => ['a', 'b', 'c'].map((name) => field(name, union(self, { kind: 'null' })))),
    ],
  ])('stays small when it recurs through %s', (_name, shape) => {
    expect(Math.max(...valuesOf(shape).map((value) => JSON.stringify(value).split('{').length))).toBeLessThan(
      500,
    );
  });

  test('fills a unique array from few values', () => {
    const items = text({ values: ['a', 'b', 'c'], examples: ['a'] });
    for (const value of valuesOf<string[]>({ kind: 'array', items, unique: true, minLength: 3 })) {
      expect(value.toSorted()).toEqual(['a', 'b', 'c']);
    }
  });

  test('has a defaulted field always, and a synthetic one only if required', () => {
    const shape = object(
      { ...field('@unit', text(), 0), defaulted: true },
      { ...field('any', text(), 0), synthetic: true },
    );
    for (const value of valuesOf<object>(shape)) expect(Object.keys(value)).toEqual(['@unit']);
  });
});

test('a seed repeats its sample, and another seed gives another', () => {
  const shape = object(field('id', text({ format: 'uuid' })));
  expect(sampleShape(shape, { seed: 7 })).toEqual(sampleShape(shape, { seed: 7 }));
  expect(sampleShape(shape, { seed: 7 })).not.toEqual(sampleShape(shape, { seed: 8 }));
  expect(() => sampleShape(shape, { sead: 7 } as object)).toThrow('Did you mean "seed"?');
});

test('valid examples are preferred, and copied', () => {
  const example = { size: 5 };
  const shape = {
    ...object(field('size', integer({ maximum: '9' }))),
    examples: [{ size: 10 }, {}, example],
  };
  for (const seed of SEEDS) expect(sampleShape(shape, { seed })).toEqual(example);
  expect(sampleShape(shape)).not.toBe(example);
});

test('the schema has the last word', () => {
  const shape = integer({ accepts: (value) => Number(value) % 7 === 3 });
  for (const value of valuesOf<number>(shape)) expect(Number(value) % 7).toBe(3);
});

test('what cannot exist is left out if optional, and named if required', () => {
  const impossible = integer({ minimum: '5', maximum: '4' });
  expect(sampleShape(object(field('size', impossible, 0)))).toEqual({});
  expect(() => sampleShape(object(field('box', object(field('size', impossible)))))).toThrow(
    /valid value for box\.size: .*\(an integer, minimum 5, maximum 4\)/,
  );
  expect(() => sampleShape(recursive((self) => [field('next', self)]))).toThrow('never ends');
  expect(() => sampleShape(object(field('pet', object(field('kind', union())))))).toThrow(
    /pet\.kind: .*abstract type/,
  );
});

describe('an arbitrary', () => {
  const line = object(
    field('name', text({ maxLength: 30 })),
    field('quantity', integer({ minimum: '1', maximum: '1000' })),
  );
  const order = object(field('note', text(), 0), field('line', line, 0, 10));
  type Order = { line: { name: string; quantity: number }[] };
  const counterexample = (holds: (value: Order) => boolean): unknown =>
    fc.check(fc.property(arbitraryOf(order) as fc.Arbitrary<Order>, holds), { seed: 3 }).counterexample?.[0];

  test('reaches the boundaries', () => {
    const orders = valuesOf<Order>(order);
    const lines = orders.flatMap((value) => value.line);
    expect(orders.map((value) => value.line.length)).toEqual(expect.arrayContaining([0, 10]));
    expect(lines.map(({ quantity }) => quantity)).toEqual(expect.arrayContaining([1, 1000]));
    expect(lines.map(({ name }) => [...name].length)).toEqual(expect.arrayContaining([0, 30]));
  });

  test('shrinks to the smallest failure', () => {
    expect(counterexample((value) => value.line.every(({ quantity }) => quantity < 137))).toEqual({
      line: [{ name: '', quantity: 137 }],
    });
    expect(counterexample((value) => value.line.every(({ name }) => !name.includes('&')))).toEqual({
      line: [{ name: '&', quantity: 1 }],
    });
  });
});
