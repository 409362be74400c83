import {
  allOf,
  atMostOnce,
  bind,
  eventually,
  never,
  not,
  precedes,
  respondsTo,
  rule,
  RuleMonitor,
  Trace,
  type Guard,
  type Rule,
} from 'choreo-rehearsal';
import { about, paidFirst, sent, story } from './support/orders';

describe('a violation', () => {
  test('shows the match, and the forbidden message that got in the way', () => {
    const { message, violation } = paidFirst.check(story('pay 1, pay 2, refund 2, ship 1, ship 2'));
    expect(message).toBe(
      [
        'Rule "paid first" is violated.',
        '',
        'When (order = 2):',
        '  later  #5 shop -> partner ship { orderId: 2 }',
        '',
        'Required:',
        '  A forbidden message came between "earlier" (#2) and "later" (#5):',
        '    #3 shop -> partner refund { orderId: 2 }',
        '  The nearest fit:',
        '    earlier  #2 shop -> partner pay { orderId: 2 }',
      ].join('\n'),
    );
    expect(violation).toMatchObject({
      points: { later: { id: 5 } },
      values: { order: 2 },
      consequents: [{ forbidden: { id: 3 } }],
    });
  });

  test('says what was missing, or out of order', () => {
    expect(paidFirst.check(story('pay 2, ship 1')).message).toMatch(
      /Missing "earlier".*orderId: 1[^]*expected 1\s+received 2/,
    );
    expect(paidFirst.check(story('ship, pay')).message).toContain(
      '"earlier" (#2) must come before "later" (#1)',
    );
  });

  test('has a reason for each consequent', () => {
    const settled = rule({
      name: 'settled',
      when: { points: { order: about('order') } },
      require: [
        { points: { ship: about('ship') }, order: [{ from: 'order', to: 'ship', within: 1 }] },
        { points: { cancel: about('cancel') } },
      ],
    });
    expect(settled.check(story('order, pay, ship')).message).toMatch(
      /Required \(1 of 2\):\n {2}Too late: "ship" \(#3\) came 2 ms after[^]*Or \(2 of 2\):\n {2}Missing "cancel"/,
    );
  });

  test('never shows a secret, even where a variable carries it to another field', () => {
    const leak = precedes({ body: { seen: bind('secret') } }, { body: { password: bind('secret') } });
    const result = leak.check(Trace.from([{ body: { password: 'hunter2' } }]));
    expect(result.verdict).toBe('violated');
    expect(JSON.stringify(result)).not.toContain('hunter2');
  });
});

test('a rule whose antecedent never matches is vacuous, but such an anti-scenario is satisfied', () => {
  expect(paidFirst.check(story('pay'))).toMatchObject({
    verdict: 'vacuous',
    message: expect.stringContaining('Missing "later"') as string,
  });
  expect(never({ operation: 'ship' }).check(story('pay')).verdict).toBe('satisfied');
});

test.each<[Guard, unknown, unknown, string]>([
  ['paid >= due', 10, 10, 'satisfied'],
  ['paid >= due', 9.99, 10, 'violated'],
  ['paid > due', '10', 9, 'satisfied'],
  ['paid == due', '9007199254740993', '9007199254740992.5', 'violated'],
  ['paid < due', '2024-01-01T12:00:00+05:00', '2024-01-01T08:00:00Z', 'satisfied'],
  ['paid == due', '2024-01-01T13:00:00+05:00', '2024-01-01T08:00:00.000Z', 'satisfied'],
  ['paid != due', '2024-01-01T13:00:00+05:00', '2024-01-01T08:00:00Z', 'violated'],
  ['paid == due', '2024-01-01T08:00:00.000001Z', '2024-01-01T08:00:00.000002Z', 'violated'],
  ['paid < due', '2024-01-01T08:00:00.000001Z', '2024-01-01T08:00:00.00001Z', 'satisfied'],
  ['paid != "free"', 'free', 1, 'violated'],
  ['paid >= due', null, 0, 'violated'],
  [({ paid, due }) => paid === 2 * Number(due), 4, 2, 'satisfied'],
])('the guard %s, with %p and %p, is %s', (where, amount, total, verdict) => {
  const enough = rule({
    name: 'enough',
    when: { points: { ship: about('ship', { total: bind('due') }) } },
    require: [{ points: { pay: about('pay', { amount: bind('paid') }) }, where }],
  });
  expect(enough.check(Trace.from([sent('pay', 1, { amount }), sent('ship', 1, { total })])).verdict).toBe(
    verdict,
  );
});

test('a bound id ties a reply to its own request', () => {
  const answered = respondsTo({ answers: { id: bind('call') } }, { id: bind('call'), operation: 'pay' });
  const [pay, reply] = [sent('pay'), { kind: 'response' } as const];
  expect(answered.check(Trace.from([pay, pay, reply, reply])).verdict).toBe('satisfied');
  expect(answered.check(Trace.from([pay, pay, reply])).violation?.points.trigger?.id).toBe(1);
});

test('variables can stand in headers, in roles and under not', () => {
  const owner = { headers: { 'X-User': bind('user') }, from: bind('caller') };
  const stranger = allOf({ operation: 'close' }, not(owner));
  const private_ = rule({
    name: 'private',
    when: { points: { open: { operation: 'open', ...owner }, stranger } },
  });
  const as = (operation: string, user: string): object => ({
    operation,
    from: 'shop',
    headers: { 'x-user': user },
  });
  expect(private_.check(Trace.from([as('open', 'a'), as('close', 'a')])).verdict).toBe('satisfied');
  expect(private_.check(Trace.from([as('open', 'a'), as('close', 'b')])).verdict).toBe('violated');
});

describe('shorthands', () => {
  const [p, q, r, s] = [{ operation: 'p' }, { operation: 'q' }, { operation: 'r' }, { operation: 's' }];

  test.each<[string, Rule, string, string]>([
    ['never p', never(p), 'q', 'q, p'],
    ['never p before r', never(p, { before: r }), 'r, p, r', 'p, r'],
    ['never p after q', never(p, { after: q }), 'p, q', 'q, r, p'],
    ['never p after q until r', never(p, { after: q, until: r }), 'q, r, p', 'q, r, q, p'],
    ['never p between q and r', never(p, { between: [q, r] }), 'q, r, q, p', 'q, p, r'],
    ['eventually p', eventually(p), 'q, p', ''],
    ['eventually p before r', eventually(p, { before: r }), 'p, r', 'r, p, r'],
    ['eventually p after q', eventually(p, { after: q }), 'q, p, q', 'p, q'],
    ['eventually p after q until r', eventually(p, { after: q, until: r }), 'q, p, r', 'q, p, r, q, r, p'],
    ['eventually p between q and r', eventually(p, { between: [q, r] }), 'q, p, r, q', 'q, p, r, q, r'],
    ['p at most once', atMostOnce(p), 'p, q', 'p, q, p'],
    ['p at most once between q and r', atMostOnce(p, { between: [q, r] }), 'q, p, r, q, p, r', 'q, p, p, r'],
    ['p(orderId: ?order) at most once', atMostOnce(about('p')), 'p 1, p 2', 'p 1, p 2, p 1'],
    ['s precedes p', precedes(s, p), 's, p, p', 'p, s'],
    ['s precedes p after q', precedes(s, p, { after: q }), 'p, q, s, p', 's, q, p'],
    ['s responds to p', respondsTo(s, p), 'p, p, s', 'p, s, p'],
    ['s responds to p before r', respondsTo(s, p, { before: r }), 'p, s, r, p', 'p, r, s'],
    [
      's responds to p after q until r',
      respondsTo(s, p, { after: q, until: r }),
      'q, p, s, r, p',
      'q, p, r, s',
    ],
    ['s responds to p within 2 ms', respondsTo(s, p, { within: 2 }), 'p, q, s', 'p, q, q, s'],
  ])('%s', (name, made, kept, broken) => {
    expect([made.name, made.check(story(kept)).verdict, made.check(story(broken)).verdict]).toEqual([
      name,
      'satisfied',
      'violated',
    ]);
  });
});

describe('a rule that spans two executions', () => {
  const cheaper = rule({
    name: 'a coupon lowers the charge',
    when: { points: { full: { execution: 'source', operation: 'pay', body: { amount: bind('before') } } } },
    require: [
      {
        points: { less: { execution: 'followUp', operation: 'pay', body: { amount: bind('after') } } },
        where: 'after < before',
      },
    ],
  });
  const paying = (amount: number): { input: object; output: object; trace: Trace } => ({
    input: {},
    output: {},
    trace: Trace.from([sent('pay', 1, { amount })]),
  });

  test('compares the one with the other, and says which a message is from', () => {
    expect(cheaper.checkExecutions(paying(10), paying(9)).verdict).toBe('satisfied');
    expect(cheaper.checkExecutions(paying(9), paying(10).trace).message).toMatch(
      /\[source\] #1[^]*not true that after < before, with before = 9, after = 10[^]*\[followUp\] #1/,
    );
  });

  test('refuses one trace, and an execution without one', () => {
    expect(() => cheaper.check(paying(1).trace)).toThrow(
      'Rule "a coupon lowers the charge": it spans two executions',
    );
    expect(() => cheaper.checkExecutions({}, paying(1))).toThrow('an execution has no trace');
  });
});

test('a rule takes whatever has a trace, as a model does', () => {
  const recorder = { trace: story('ship 1') };
  using monitor = new RuleMonitor(recorder, paidFirst);

  expect(paidFirst.check(recorder).verdict).toBe('violated');
  expect(monitor.violations).toHaveLength(1);
  expect(() => paidFirst.check(Promise.resolve(recorder) as never)).toThrow('Is an await missing?');
});
