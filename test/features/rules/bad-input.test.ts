import { anyOf, bind, never, not, rule, UsageError, type RuleDefinition } from 'choreo-rehearsal';
import { about, story } from './support/orders';

const points = { a: { operation: 'a' }, b: { operation: 'b' } };
const aToB = { from: 'a', to: 'b' };

test.each<[string, object, string]>([
  [
    'a cycle',
    { when: { points, order: [aToB, { from: 'b', to: 'a' }] } },
    'when.order: the order has a cycle: a -> b -> a',
  ],
  [
    'a cycle that a consequent closes',
    { when: { points, order: [aToB] }, require: [{ order: [{ from: 'b', to: 'a' }] }] },
    'require[0].order: the order has a cycle',
  ],
  [
    'a cycle through an alias',
    { when: { points, order: [aToB], same: [['a', 'b']] } },
    'cycle: a = b -> a = b',
  ],
  [
    'an unknown point',
    { when: { points, order: [{ from: 'a', to: 'edn' }] } },
    'when.order[0].to: there is no point "edn"',
  ],
  [
    "another consequent's point",
    { require: [{ points }, { order: [aToB] }] },
    'require[1].order[0].from: there is no point "a"',
  ],
  [
    'a point that is declared twice',
    { when: { points }, require: [{ points }] },
    '"when" already has a point "a"',
  ],
  [
    'a variable that only a guard has',
    { when: { points: { a: about('a') }, where: 'ordr > 1' } },
    '"ordr" is never bound. Did you mean "order"?',
  ],
  [
    'a variable that only a ban has',
    { when: { points, order: [{ ...aToB, without: about('c') }] } },
    '"order" is never bound',
  ],
  ['a variable under not', { when: { points: { a: not(about('a')) } } }, '"order" is never bound'],
  [
    'a variable in one branch',
    { when: { points: { a: anyOf(about('a'), points.b) } } },
    '"order" is never bound',
  ],
  ['a guard that is no comparison', { when: { points, where: 'a && b' } }, 'cannot read the guard "a && b"'],
  [
    'a time bound to the end',
    { when: { points, order: [{ from: 'a', to: 'end', within: 5 }] } },
    'begin and end have no time',
  ],
  [
    'a misspelt key',
    { when: { points }, requires: [] },
    'there is no key "requires". Did you mean "require"?',
  ],
  [
    'a payload field outside body',
    { when: { points: { a: { orderId: bind('x') } } } },
    'A pattern has no field "orderId"',
  ],
  ['an empty consequent', { when: { points }, require: [{}] }, 'the rule could never fail'],
  ['nothing', {}, 'it says nothing'],
])('%s is refused, with the name of the rule', (_, parts, problem) => {
  const make = (): unknown => rule({ name: 'mine', ...parts } satisfies RuleDefinition);
  expect(make).toThrow(UsageError);
  expect(make).toThrow(/^Rule "mine"/);
  expect(make).toThrow(problem);
});

test('a guard function that reads an unbound variable is refused when it runs', () => {
  const slip = rule({ name: 'mine', when: { points: { a: about('pay') }, where: ({ ordr }) => ordr === 1 } });
  expect(() => slip.check(story('pay'))).toThrow(/Rule "mine".*"ordr" is never bound/);
});

test('a shorthand refuses scopes that do not go together, and options that it does not have', () => {
  expect(() => never(points.a, { until: points.b })).toThrow('"until" is not a scope');
  expect(() => never(points.a, { within: 5 } as object)).toThrow('within');
});
