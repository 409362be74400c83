import { SeededRandom } from '@rehearsal/support';
import {
  analyseRules,
  anyOf,
  atMostOnce,
  bind,
  eventually,
  LimitError,
  never,
  respondsTo,
  rule,
  Trace,
  type Label,
  type Rule,
} from 'choreo-rehearsal';
import { about, paidFirst } from './support/orders';
import { RandomRules } from './support/random-rules';
import { stepsOver } from './support/spot-automaton';

const [a, b, c] = [{ operation: 'a' }, { operation: 'b' }, { operation: 'c' }];

function meets(rules: readonly Rule[], trace: Trace | undefined): boolean {
  return rules.every((one) => one.check(trace as Trace).verdict !== 'violated');
}

test('on random rule sets, each witness is one, and no short trace refutes a "no"', () => {
  const steps = stepsOver(['a', 'b', 'c']);
  const short = [
    [],
    ...steps.map((one) => [one]),
    ...steps.flatMap((one) => steps.map((other) => [one, other])),
  ].map((list) => Trace.from(list));
  const seen = new Set<string>();
  for (let seed = 0; seed < 40; seed++) {
    const maker = new RandomRules(new SeededRandom(seed), false);
    const [rules, other] = [['x', 'y', 'z'].map((name) => maker.rule(name)), maker.rule('other')];
    const analysis = analyseRules(rules);
    const models = short.filter((trace) => meets(rules, trace));
    const { witness, clash } = analysis.satisfiable();
    const { counterexample } = analysis.refines(other);
    const clashing = rules.filter(({ name }) => clash?.includes(name));

    expect(witness ? meets(rules, witness) : !short.some((trace) => meets(clashing, trace))).toBe(true);
    expect(
      counterexample
        ? meets(rules, counterexample) && !meets([other], counterexample)
        : models.every((trace) => meets([other], trace)),
    ).toBe(true);
    for (const answer of analysis.triggerable().rules) {
      const triggers = (trace: Trace): boolean =>
        rules.find(({ name }) => name === answer.rule)?.check(trace).verdict === 'satisfied';
      expect(
        answer.witness ? meets(rules, answer.witness) && triggers(answer.witness) : !models.some(triggers),
      ).toBe(true);
      seen.add(`triggerable ${answer.holds}`);
    }
    seen.add(`satisfiable ${!clash}`).add(`refines ${!counterexample}`);
  }
  expect(seen.size).toBe(6);
});

test('rules that clash are satisfiable by silence, but not triggerable', () => {
  const analysis = analyseRules([respondsTo(b, a), atMostOnce(c), never(b)]);
  expect(analysis.satisfiable()).toMatchObject({ holds: true, witness: { length: 0 }, caveats: [] });
  expect(analysis.triggerable().message).toBe(
    '"b responds to a" cannot be triggered: once its "when" matches, no trace meets all of these:\n  "b responds to a"\n  "never b"',
  );
});

test('the clash is a smallest one, and not merely one from which nothing can be left out', () => {
  const rules = [respondsTo(b, a), respondsTo(c, b), never(c), eventually(a), never(a)];
  for (const order of [rules, rules.toReversed()]) {
    expect(analyseRules(order).satisfiable().clash?.toSorted()).toEqual(['eventually a', 'never a']);
  }
});

test('a response that must itself be answered has no finite trace', () => {
  expect(analyseRules([respondsTo(b, a), respondsTo(a, b), eventually(a)]).satisfiable().holds).toBe(false);
});

test.each<[Label, Label, boolean]>([
  [{ operation: 'a', to: 'bank' }, a, true],
  [a, { operation: 'a', to: 'bank' }, false],
  [a, anyOf(b, c), false],
  [{ body: { x: { y: 1, z: [2] } } }, { body: { x: { z: [2] } } }, true],
  [{ body: { x: [1, 2] } }, { body: { x: [1] } }, false],
  [{ operation: 'getPrice' }, { operation: /^get/ }, true],
  [{ operation: /^get/ }, { operation: 'getPrice' }, false],
  [{ body: { n: 500 } }, { body: { n: (n: number) => n > 100 } }, true],
  [{ headers: { 'X-Id': '1' } }, { headers: { 'x-id': '1' } }, true],
  [{ kind: 'event', ...a }, a, true],
  [{ kind: 'response', ...a }, a, false],
  [a, { outcome: 'delivered' }, false],
  [{ kind: 'fault', answers: { from: 'shop', ...a } }, { kind: 'fault', to: 'shop', ...a }, true],
  [{ status: 402 }, { kind: 'fault' }, true],
  [{ status: 302 }, { kind: 'fault' }, false],
  [{ kind: 'fault' }, { failed: true }, true],
  [{ failed: true }, { kind: 'fault' }, true],
  [{ kind: 'response' }, { failed: false }, false],
  [{ kind: 'response', failed: true }, { status: 500 }, false],
  [{ operation: 'PUT /charges/7' }, { operation: 'put /charges/{id}' }, true],
  [{ operation: 'PUT /charges/{id}' }, { operation: 'PUT /charges/7' }, false],
  [{ method: 'put' }, { method: 'PUT' }, true],
  [{ kind: 'event', url: 'orders/new' }, { kind: 'event' }, true],
  [{ ...a, outcome: 'dropped' }, a, false],
  [{ ...a, outcome: 'acknowledged' }, a, true],
])('it knows whether %j implies %j: %s', (narrow, wide, implies) => {
  const [stronger, weaker] = [eventually(narrow), eventually(wide)];
  const { holds, counterexample } = analyseRules(stronger).refines(weaker);
  expect(holds).toBe(implies);
  if (counterexample)
    expect([meets([stronger], counterexample), meets([weaker], counterexample)]).toEqual([true, false]);
});

describe('data', () => {
  const enough = rule({
    name: 'enough',
    when: { points: { ship: about('ship', { total: bind('due') }) }, where: 'due > 100' },
    require: [
      {
        points: {
          pay: { id: bind('call'), ...about('pay', { amount: bind('paid') }) },
          ok: { status: 201, answers: { id: bind('call') } },
        },
        order: [
          { from: 'pay', to: 'ok' },
          { from: 'ok', to: 'ship', within: 50 },
        ],
        where: 'paid >= due',
      },
    ],
  });

  test('what is left out is said, and the witness gets values that meet the whole rule', () => {
    const { caveats, rules } = analyseRules(enough).triggerable();
    expect(caveats).toEqual([
      'Guards were taken to be true, in "enough".',
      'Time bounds were taken to be met, in "enough".',
      'Each variable was taken to have one value throughout, in "enough".',
    ]);
    expect(enough.check(rules[0]?.witness as Trace).verdict).toBe('satisfied');
  });

  test('a witness that no values fit says so', () => {
    const impossible = rule({
      name: 'odd',
      require: [{ points: { pay: about('pay') }, where: 'order < order' }],
    });
    expect(analyseRules(impossible).satisfiable().message).toContain('No values were found');
  });

  test('a pattern for which no message can be made is an error, and not a "no"', () => {
    const picky = eventually({ body: { n: (n: unknown) => n === 123_456 } }, { name: 'picky' });
    expect(() => analyseRules(picky).satisfiable()).toThrow(/Rule "picky".*cannot make a message/);
  });
});

test('the follow-up comes after the source', () => {
  const [source, followUp] = [
    { ...a, execution: 'source' },
    { ...b, execution: 'followUp' },
  ] as const;
  expect(analyseRules(respondsTo(followUp, source)).triggerable()).toMatchObject({
    holds: true,
    caveats: [],
  });
  expect(analyseRules(respondsTo(source, followUp)).triggerable().holds).toBe(false);
});

test('thirty independent rules do not multiply', () => {
  const rules = Array.from({ length: 30 }, (_, place) => eventually({ operation: `step${place}` }));
  expect(analyseRules(rules, { maxStates: 1000 }).satisfiable().witness).toHaveLength(30);
});

test('a search past the bound stops without an answer', () => {
  const rules = [...'abcdefgh'].map((operation) => eventually({ operation }));
  const play = (): unknown =>
    analyseRules(rules, { maxStates: 100 }).controllable({ environment: { operation: 'z' } });
  expect(play).toThrow(LimitError);
  expect(play).toThrow('it passed 100 states while solving the game. Raise maxStates');
  expect(() => analyseRules(paidFirst, { maxStates: 0 })).toThrow('maxStates');
});
