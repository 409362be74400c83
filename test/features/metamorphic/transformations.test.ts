import {
  addElement,
  addFilter,
  permute,
  relation,
  removeElement,
  scale,
  shift,
  split,
  swap,
  type RelationDefinition,
} from 'choreo-rehearsal';

type Change = Pick<RelationDefinition<unknown>, 'followUp' | 'followUps'>;

/** The distinct follow-ups that a change makes of an input, or why it makes none. */
async function outcomes(change: Change, input: unknown): Promise<unknown[]> {
  const made = new Set<string>();
  const { skipped } = await relation({
    name: 'collects',
    source: Array<unknown>(60).fill(input),
    run: () => 0,
    ...change,
    expect: (_source, _followUp, all) =>
      void made.add(JSON.stringify(change.followUps ? all.map((one) => one.input) : all[0]?.input)),
  }).check();
  return [...[...made].sort().map((text): unknown => JSON.parse(text)), ...Object.keys(skipped)];
}

test.each<[string, Change, unknown, unknown[]]>([
  ['permute', { followUp: permute('a') }, { a: [1, 1, 2] }, [{ a: [1, 2, 1] }, { a: [2, 1, 1] }]],
  ['permute, all alike', { followUp: permute() }, [1, 1], ['the follow-up would be the same as the source']],
  [
    'addElement',
    { followUp: addElement('', [9]) },
    [1],
    [
      [1, 9],
      [9, 1],
    ],
  ],
  ['addElement, to no list', { followUp: addElement('a', [9]) }, {}, [{ a: [9] }]],
  ['removeElement', { followUp: removeElement() }, [1, 2], [[1], [2]]],
  ['removeElement, from none', { followUp: removeElement('a') }, { a: [] }, ['"a" is empty']],
  [
    'addFilter',
    { followUp: addFilter('query.day', [1, 2]) },
    {},
    [{ query: { day: 1 } }, { query: { day: 2 } }],
  ],
  ['addFilter, twice', { followUp: addFilter('day', [1]) }, { day: 0 }, ['"day" is set already']],
  [
    'scale',
    { followUp: scale(['lines.price', 'm', 'v[1]'], 3) },
    { lines: [{ price: 0.1, n: 1 }], m: [[1], [2]], v: [1, 1] },
    [{ lines: [{ price: 0.3, n: 1 }], m: [[3], [6]], v: [1, 3] }],
  ],
  ['scale, a long', { followUp: scale('', 2) }, '9007199254740993', ['18014398509481986']],
  ['scale, into a long', { followUp: scale('', 3) }, 9007199254740991, ['27021597764222973']],
  ['shift, a double', { followUp: shift('', 1) }, 0.30000000000000004, [1.3]],
  ['swap', { followUp: swap('a', 'b.c') }, { a: 1, b: { c: 2 } }, [{ a: 2, b: { c: 1 } }]],
  ['swap, misspelt', { followUp: swap('a', 'z') }, { a: 1 }, ['"z" is not set']],
  [
    'split, a list',
    { followUps: split() },
    [1, 2, 3],
    [
      [[1, 2], [3]],
      [[1], [2, 3]],
    ],
  ],
  [
    'split, an amount',
    { followUps: split() },
    0.03,
    [
      [0.01, 0.02],
      [0.02, 0.01],
    ],
  ],
  ['split, a cent', { followUps: split() }, 0.01, ['the input is too small to split']],
  ['split, by values', { followUps: split('day', [1, 2]) }, {}, [[{ day: 1 }, { day: 2 }]]],
])('%s', async (_, change, input, expected) => {
  expect(await outcomes(change, input)).toEqual(expected);
});

test.each([
  [() => permute(1 as never), "permute takes a field's path"],
  [() => addFilter('day', 1 as never), 'addFilter takes a list of values'],
  [() => scale('a', NaN), 'scale takes a number'],
])('a bad argument is refused at once: %#', (make, problem) => {
  expect(make).toThrow(problem);
});

test.each<Change>([{ followUp: scale('', 2) }, { followUp: shift('', 1) }, { followUps: split() }])(
  'a changed number keeps its type: %#',
  async (change) => {
    const result = await relation({
      name: 'same type',
      source: [10n, '10', ...Array<unknown>(20).fill(0.1 + 0.2)],
      run: (input) => typeof input,
      ...change,
      expect: (source, followUp) => source.output === followUp.output,
    }).check();

    expect(result).toMatchObject({ verdict: 'holds', held: 22 });
  },
);
