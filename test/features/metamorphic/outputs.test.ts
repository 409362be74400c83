import {
  additive,
  complete,
  conserved,
  decreases,
  difference,
  disjoint,
  equality,
  equivalence,
  increases,
  Item,
  proportional,
  relation,
  subset,
  superset,
  type Expectation,
} from 'choreo-rehearsal';
import fc from 'fast-check';
import { judge } from './judge';

const reply = (body: unknown, status = 200): object => ({
  status,
  headers: { date: Math.random() },
  body: Item.fromValue(body),
});
const [a, b, c] = [
  { id: 1, name: 'a' },
  { id: 2, name: 'b' },
  { id: 3, name: 'c' },
];
const long = (last: number): string => `900719925474099300${last}`;
const orders = (...ids: string[]): object[] => ids.map((orderId) => ({ orderId }));

const CASES: [string, Expectation, unknown[], string | RegExp][] = [
  [
    'equal',
    equality(),
    [
      { a: 1, b: [2] },
      { b: [2], a: 1, c: undefined },
    ],
    'holds',
  ],
  [
    'another order',
    equality(),
    [
      [a, b],
      [b, a],
    ],
    /\[0\]\.id\n +expected 1\n +received 2/,
  ],
  ['an extra field', equality(), [a, { ...a, more: null }], /more\n +expected nothing/],
  ['a number is not its text', equality(), [1, '1'], /expected 1/],
  [
    'NaN, zeros, bytes and dates',
    equality(),
    [
      [NaN, 0, Buffer.from('a'), new Date(1)],
      [NaN, -0, Buffer.from('a'), new Date(1)],
    ],
    'holds',
  ],
  ['maps', equality(), [new Map([['a', 1]]), new Map([['a', 2]])], /expected 1/],
  [
    'ignored at any depth',
    equality({ ignore: 'meta.at' }),
    [[{ meta: { at: 1 }, at: 1 }], [{ meta: { at: 2 }, at: 1 }]],
    'holds',
  ],
  ['ignored only there', equality({ ignore: 'meta.at' }), [{ at: 1 }, { at: 2 }], /expected 1/],
  ['within a tolerance', equality({ tolerance: 0.01 }), [[1], [1.01]], 'holds'],
  [
    'past a tolerance',
    equality({ tolerance: { relative: 0.01 } }),
    [
      [1000, 1],
      [1005, 1.02],
    ],
    /\[1\]/,
  ],
  ['renamed ids', equality({ ids: 'orderId' }), [orders('x', 'y', 'x'), orders('y', 'z', 'y')], 'holds'],
  ['merged ids', equality({ ids: 'orderId' }), [orders('x', 'y'), orders('z', 'z')], /no renaming/],
  ['a mapped output', equality({ at: 'n', map: (n: number) => -n }), [{ n: 2 }, { n: -2 }], 'holds'],
  ['replies, by their bodies', equality(), [reply(a), reply(a)], 'holds'],
  ['a reply and an error', equality({ at: 'id' }), [reply(a), reply(a, 500)], /status: 500/],
  ['two errors', equality(), [reply(a, 404), reply(a, 404)], 'vacuous'],
  ['no output', equality(), [undefined, undefined], 'vacuous'],
  ['a path that no output has', equality({ at: 'colour' }), [a, b], 'vacuous'],
  ['a path through a list', equality({ at: 'list.name' }), [{ list: [a] }, { list: [b] }], /expected "a"/],
  [
    'any order',
    equivalence(),
    [
      [a, b],
      [b, a],
    ],
    'holds',
  ],
  [
    'one twice',
    equivalence(),
    [
      [a, b],
      [b, a, a],
    ],
    /has 1 item that the source lacks:\n {2}\{ id: 1/,
  ],
  ['one missing', equivalence(), [[a, b], [b]], /lacks 1 item of the source/],
  [
    'nearness that is not transitive',
    equivalence({ tolerance: 1 }),
    [
      [2, 3],
      [2, 1],
    ],
    'holds',
  ],
  [
    'ids in any order',
    equivalence({ ids: 'orderId' }),
    [orders('x', 'y', 'x'), orders('p', 'p', 'q')],
    'holds',
  ],
  [
    'ids that part',
    equivalence({ ids: 'orderId' }),
    [orders('x', 'y', 'x'), orders('p', 'r', 'q')],
    /no renaming/,
  ],
  ['by key alone', subset({ key: 'id' }), [[a, b], [{ id: 2, name: 'other' }]], 'holds'],
  [
    'the one list of an item',
    subset(),
    [Item.fromValue({ count: 2, hits: [a, b] }), Item.fromValue({ count: 1, hits: [c] })],
    /id: 3/,
  ],
  [
    'two lists',
    subset(),
    [
      { x: [], y: [] },
      { x: [], y: [] },
    ],
    /Say where the list is/,
  ],
  ['a misspelt key', subset({ key: 'di' }), [[a], [b]], /This item has no "di"/],
  ['an empty follow-up', subset(), [[a], []], 'vacuous'],
  ['a list that is left out', subset({ at: 'hits' }), [{}, { hits: [a] }], /source lacks/],
  ['a refused follow-up', subset(), [reply([a]), reply({}, 500)], /answered with an error/],
  ['a refused source', subset(), [reply({}, 404), reply([a])], 'vacuous'],
  ['each within the source', subset(), [[a, b], [a], [b]], 'holds'],
  [
    'each within the one before',
    subset({ chain: true }),
    [[a, b], [a], [b]],
    /Follow-up 2 has 1 item that follow-up 1 lacks/,
  ],
  ['more', superset(), [[a], [a, b]], 'holds'],
  [
    'less',
    superset(),
    [
      [a, c],
      [a, b],
    ],
    /lacks 1 item/,
  ],
  ['apart', disjoint(), [[a], [b], [c]], 'holds'],
  ['shared', disjoint(), [[a], [b], [b]], /Both follow-up 1 and follow-up 2 have 1 item/],
  ['apart from nothing', disjoint(), [[], [b]], 'vacuous'],
  ['parts of the source', disjoint({ among: 'followUps' }), [[a, b], [a], [b]], 'holds'],
  ['a cover', complete(), [[a, b], [a, b], [b], []], 'holds'],
  ['a gap', complete(), [[a, b, c], [a], [b]], /source has 1 item that no follow-up has/],
  ['a stranger', complete(), [[a], [a], [b]], /source lacks/],
  ['only there', difference({ in: 'name' }), [a, { ...a, name: 'z' }], 'holds'],
  ['elsewhere too', difference({ in: 'name' }), [a, b], /differ outside name:\n {2}id/],
  ['nowhere', difference({ in: 'name' }), [a, a], /do not differ in name/],
  ['exact sums', conserved(), [[0.1, 0.2], [0.3]], 'holds'],
  ['a long', conserved(), [long(1), long(2)], /must stay the same/],
  ['a sum through lists', conserved({ at: 'lines.id' }), [{ lines: [a, b] }, { lines: [c] }], 'holds'],
  ['rounding', conserved({ tolerance: 0.01 }), [1, 0.99], 'holds'],
  ['a function', conserved({ at: (list: unknown[]) => list.length }), [[a], [a, b]], /from 1 to 2/],
  ['no numbers', conserved({ at: 'total' }), [a, b], 'vacuous'],
  ['not a number', conserved(), [1, NaN], /Expected numbers in the output, but found NaN/],
  ['level', increases(), [1, 1], 'holds'],
  ['strictly', increases({ strictly: true }), [1, 1], /must rise/],
  ['a dip within the tolerance', increases({ tolerance: 1 }), [5, 4], 'holds'],
  ['a rise', decreases(), [1, 0, 2], /from 1 to 2, but must not rise/],
  ['three times', proportional(3), [0.1, 0.3], 'holds'],
  ['not three times', proportional(3), [1, 2], /multiplied by 3/],
  ['three times nothing', proportional(3), [0, 0], 'vacuous'],
  ['parts', additive(), [0.3, 0.1, 0.2], 'holds'],
  ['parts that fall short', additive(), [4, 1, 2], /from 4 to 3/],
];

test.each(CASES.map(([title, ...rest]) => [`${rest[0].name}: ${title}`, ...rest] as const))(
  '%s',
  async (_, expectation, outputs, wanted) => {
    const { verdict, counterexample } = await judge(expectation, ...outputs);

    expect(verdict).toBe(typeof wanted === 'string' ? wanted : 'violated');
    if (typeof wanted !== 'string') expect(counterexample?.reason).toMatch(wanted);
  },
);

test('equivalence within a tolerance agrees with comparing the sorted lists', async () => {
  const list = fc.array(fc.nat(8), { minLength: 4, maxLength: 4 });
  const property = fc.asyncProperty(list, list, async (one, other) => {
    const isNear = one.toSorted().every((number, place) => Math.abs(number - other.toSorted()[place]!) <= 2);
    expect((await judge(equivalence({ tolerance: 2 }), one, other)).verdict).toBe(
      isNear ? 'holds' : 'violated',
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([equality(), equivalence(), conserved({ at: 'pin' })])(
  '$name keeps a secret out of its explanation',
  async (expectation) => {
    const { message } = await judge(expectation, [{ pin: 1234.5678 }], [{ pin: 9876.5432 }]);

    expect(message).toContain('[redacted]');
    expect(message).not.toMatch(/1234\.5678|9876\.5432/);
  },
);

test.each([
  [() => subset({ kee: 'id' } as object), 'Did you mean "key"?'],
  [() => equality({ tolerance: -1 }), 'tolerance is a number, 0 or more'],
  [() => equality({ ignore: [1] as never }), 'ignore takes the paths of fields'],
  [() => difference({ in: [] }), 'difference needs the fields'],
  [() => proportional({} as never), 'proportional takes a number first'],
  [() => disjoint({ among: 'some' as never }), 'among is "all" or "followUps"'],
])('a bad option is refused at once: %#', (make, problem) => {
  expect(make).toThrow(problem);
});

test.each<[string, () => () => unknown]>([
  [
    'bytes',
    (bytes = Buffer.alloc(1)) =>
      () =>
        bytes.fill(bytes[0]! + 1),
  ],
  [
    'a date',
    (date = new Date(0)) =>
      () => (date.setTime(date.getTime() + 1), { date }),
  ],
])('an output is kept as it was, though the system reuses %s', async (_, system) => {
  const reused = relation({
    name: 'same',
    source: [1],
    followUp: (n) => n,
    run: system(),
    expect: equality(),
  });

  expect((await reused.check()).verdict).toBe('violated');
});
