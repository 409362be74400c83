import {
  conservedAcross,
  eventually,
  precedes,
  relation,
  sameMessages,
  Trace,
  type MessageOutline,
  type RelationDefinition,
  type RelationResult,
} from 'choreo-rehearsal';
import fc from 'fast-check';

type Expected = RelationDefinition<unknown>['expect'];

/** The verdict on two hand-written executions. */
function judge(
  expected: Expected,
  source: MessageOutline[],
  followUp: MessageOutline[],
): Promise<RelationResult> {
  const named = (messages: MessageOutline[], conversation: string): MessageOutline[] =>
    messages.map((message) => ({ ...message, conversation }));
  return relation({ name: 'two traces', expect: expected }).checkTrace(
    Trace.from([...named(source, 'one'), ...named(followUp, 'two')]),
    {
      output: () => 0,
      pairs: ({ trace }) => trace.messages[0]?.conversation === 'one',
    },
  );
}

const ask = (to: string, operation: string, body: object = {}): MessageOutline => ({
  from: 'shop',
  to,
  operation,
  body,
});
const answer = (from: string, body: object = {}): MessageOutline => ({ kind: 'response', from, body });
const event = (from: string, to: string, operation: string, body = {}): MessageOutline => ({
  kind: 'event',
  from,
  to,
  operation,
  body,
});
const pay = (orderId: string, amount = 5): MessageOutline[] => [
  ask('bank', 'pay', { orderId, amount }),
  answer('bank'),
];
const ship = (orderId: string): MessageOutline[] => [ask('post', 'ship', { orderId }), answer('post')];
const ORDER = [...pay('a'), ...ship('a')];
const [PAY, PAID, SHIP, SHIPPED] = ORDER as [MessageOutline, MessageOutline, MessageOutline, MessageOutline];

describe('sameMessages', () => {
  test.each<
    [string, Parameters<typeof sameMessages>[0], MessageOutline[], MessageOutline[], string | RegExp]
  >([
    ['renamed ids', {}, ORDER, [...pay('b'), ...ship('b')], 'holds'],
    ['ids that must stay', { ids: [] }, ORDER, [...pay('b'), ...ship('b')], /body\.orderId\n +expected "a"/],
    ['the wrong order shipped', {}, ORDER, [...pay('b'), ...ship('c')], /No renaming of ids/],
    [
      'another amount',
      {},
      ORDER,
      [...pay('b', 6), ...ship('b')],
      /#5 differs from the source's #1:\n +body\.amount/,
    ],
    ['an ignored amount', { ignore: 'amount' }, ORDER, [...pay('b', 6), ...ship('b')], 'holds'],
    ['an omission', {}, ORDER, pay('a'), /Only the source has #3 shop -> post ship/],
    ['a duplicate', {}, ORDER, [...ORDER, ...ship('a')], /Only the follow-up has #9/],
    ['a duplicate that is left out', { except: { to: 'post' } }, ORDER, [...ORDER, ...ship('a')], 'holds'],
    ['calls that overlap', {}, [PAY, SHIP, PAID, SHIPPED], [SHIP, PAY, SHIPPED, PAID], 'holds'],
    ['calls that happen not to overlap, once', {}, ORDER, [SHIP, PAY, SHIPPED, PAID], 'holds'],
    ['a reversal', {}, ORDER, [...ship('a'), ...pay('a')], /other way round/],
    ['a reversal that is allowed', { order: 'any' }, ORDER, [...ship('a'), ...pay('a')], 'holds'],
    [
      'one operation, in any order',
      {},
      [...pay('a', 1), ...pay('b', 2)],
      [...pay('c', 2), ...pay('d', 1)],
      'holds',
    ],
    [
      'independent events',
      {},
      [event('a', 'c', 'x'), event('b', 'c', 'y')],
      [event('b', 'c', 'y'), event('a', 'c', 'x')],
      'holds',
    ],
    [
      'an effect before its cause',
      {},
      [event('a', 'b', 'x'), event('b', 'a', 'y')],
      [event('b', 'a', 'y'), event('a', 'b', 'x')],
      /other way/,
    ],
    ['another consumer', {}, [event('a', 'b', 'x')], [event('a', 'c', 'x')], /receivers/],
    [
      'exchanged replies',
      {},
      [ask('b', 'q', { n: 1 }), answer('b', { v: 1 }), ask('b', 'q', { n: 2 }), answer('b', { v: 2 })],
      [ask('b', 'q', { n: 1 }), answer('b', { v: 2 }), ask('b', 'q', { n: 2 }), answer('b', { v: 1 })],
      /body\.v/,
    ],
    [
      'an HTTP status, though a field of that name is ignored',
      { ignore: 'status' },
      [PAY, { ...PAID, status: 200 }],
      [PAY, { ...PAID, status: 402 }],
      /402/,
    ],
    [
      'an unordered list',
      { unordered: 'items' },
      [ask('b', 'q', { items: [{ id: 1 }, { id: 2 }], bestId: 1 })],
      [ask('b', 'q', { items: [{ id: 7 }, { id: 8 }], bestId: 8 })],
      'holds',
    ],
    ['a pattern that matches nothing', { only: { to: 'bnak' } }, ORDER, ORDER, 'vacuous'],
  ])('%s', async (_, options, source, followUp, wanted) => {
    const { verdict, counterexample } = await judge(sameMessages(options), source, followUp);

    expect(verdict).toBe(typeof wanted === 'string' ? wanted : 'violated');
    if (typeof wanted !== 'string') expect(counterexample?.reason).toMatch(wanted);
  });

  test('agrees with trying every renaming', async () => {
    const links = fc.array(fc.tuple(fc.nat(3), fc.nat(3)), { minLength: 3, maxLength: 3 });
    const renamings = [0, 1, 2, 3].reduce<number[][]>(
      (all, id) =>
        all.flatMap((ids) => [...ids.keys(), ids.length].map((place) => ids.toSpliced(place, 0, id))),
      [[]],
    );
    const sent = (pairs: number[][]): MessageOutline[] =>
      pairs.map(([fromId, toId]) => event('a', 'b', 'link', { fromId, toId }));
    const verdicts = new Set<string>();
    const property = fc.asyncProperty(links, links, async (one, other) => {
      const isSame = renamings.some(
        (ids) => String(one.map((pair) => pair.map((id) => ids[id])).sort()) === String(other.toSorted()),
      );
      const { verdict } = await judge(sameMessages(), sent(one), sent(other));
      verdicts.add(verdict);
      expect(verdict).toBe(isSame ? 'holds' : 'violated');
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
    expect(verdicts.size).toBe(2);
  });

  test('marks the first message at which the executions part', async () => {
    const { message, counterexample } = await judge(sameMessages(), ORDER, [
      ...pay('b'),
      ...pay('b'),
      ...ship('b'),
    ]);

    expect(counterexample?.parting).toMatchObject({ source: undefined, followUp: { id: 7 } });
    expect(message).toMatchInlineSnapshot(`
     ""two traces" is violated (case 1).

     Only the follow-up has #7 shop -> bank pay { orderId: "b", amount: 5 }

             source                                               | follow-up
     input   { orderId: "a", amount: 5 }                          | { orderId: "b", amount: 5 }
     output  0                                                    | 0

             #1 shop -> bank pay { orderId: "a", amount: 5 }      | #5 shop -> bank pay { orderId: "b", amount: 5 }
             #2 bank -> shop pay response {}                      | #6 bank -> shop pay response {}
     here >  -                                                    | #7 shop -> bank pay { orderId: "b", amount: 5 }
          *  -                                                    | #8 bank -> shop pay response {}
             #3 shop -> post ship { orderId: "a" }                | #9 shop -> post ship { orderId: "b" }
             #4 post -> shop ship response {}                     | #10 post -> shop ship response {}"
    `);
  });
});

describe('conservedAcross', () => {
  const hops = conservedAcross([
    { of: { operation: 'ordered' }, at: 'lines.price' },
    { of: [{ operation: 'paid' }, { operation: 'waived' }], at: 'amount' },
  ]);
  const ordered = event('a', 'b', 'ordered', { lines: [{ price: 0.1 }, { price: 0.2 }] });
  const settled = (operation: string, amount?: number): MessageOutline =>
    event('b', 'c', operation, { amount });
  const check = (messages: MessageOutline[]): Promise<RelationResult> =>
    relation({ name: 'hops', expect: hops }).checkTrace(
      Trace.from(messages.map((message) => ({ conversation: 'one', ...message }))),
    );

  test.each<[MessageOutline[], string, string]>([
    [[ordered, settled('paid', 0.25), settled('waived', 0.05)], 'holds', ''],
    [
      [ordered, settled('paid', 0.3), settled('paid', 0.3)],
      'violated',
      '0.6 in { operation: "paid" } or { operation: "waived" }',
    ],
    [[ordered], 'violated', '(no message)'],
    [[ordered, settled('paid')], 'violated', 'has no number at "amount"'],
    [[ordered, { ...settled('paid', 0.3), conversation: 'two' }], 'violated', '(no message)'],
    [[{ ...ordered, outcome: 'pending' }], 'vacuous', 'it had no input'],
    [[settled('other')], 'vacuous', 'no message matched a hop'],
  ])('case %#', async (messages, verdict, text) => {
    expect(await check(messages)).toMatchObject({ verdict, message: expect.stringContaining(text) });
  });
});

test("a rule that names no execution is about each by itself: the source's payment does not cover the follow-up", async () => {
  const paidFirst = precedes({ operation: 'pay' }, { operation: 'ship' });

  expect(await judge(paidFirst, ORDER, ORDER)).toMatchObject({ verdict: 'holds' });
  expect(await judge(paidFirst, ORDER, ship('a'))).toMatchObject({
    verdict: 'violated',
    counterexample: { parting: { followUp: { id: 5 } } },
  });
  expect(await judge(paidFirst, pay('a'), pay('b'))).toMatchObject({ verdict: 'vacuous' });
  expect(await judge(eventually({ operation: 'ship' }), ORDER, pay('a'))).toMatchObject({
    verdict: 'violated',
  });
});

test.each([
  [() => sameMessages({ order: 'none' as never }), 'order is "causal" or "any", not "none"'],
  [() => sameMessages({ only: { opration: 'x' } as object }), 'operation'],
  [() => conservedAcross([{ of: {}, at: 'a' }]), 'two or more hops'],
  [
    () =>
      conservedAcross(
        [
          { of: {}, at: 'a' },
          { of: {}, at: 'a' },
        ],
        { per: 'run' as never },
      ),
    'per is "conversation" or "execution"',
  ],
])('a bad option is refused at once: %#', (make, problem) => {
  expect(make).toThrow(problem);
});
