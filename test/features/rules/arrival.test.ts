import { SeededRandom } from '@rehearsal/support';
import {
  allOf,
  anyOf,
  bind,
  eventually,
  Item,
  never,
  not,
  precedes,
  respondsTo,
  rule,
  RuleMonitor,
  Trace,
  type Message,
  type MessageOutline,
  type Rule,
} from 'choreo-rehearsal';
import { RandomRules } from './support/random-rules';

const [pay, ship, order] = [{ operation: 'pay' }, { operation: 'ship' }, { operation: 'order' }];
const lost = (outline: MessageOutline): MessageOutline => ({ ...outline, outcome: 'dropped' });
const reply = { kind: 'response' } as const;

const nextIsFull = rule({
  name: 'the next payment is in full',
  when: { points: { order } },
  require: [
    {
      points: { pay: { ...pay, body: { amount: bind('amount') } } },
      order: [{ from: 'order', to: 'pay', next: true }],
      where: 'amount == 20',
    },
  ],
});

const comesFromShop = rule({
  name: 'payments come from the shop',
  when: { points: { pay } },
  require: [{ points: { own: { from: 'shop' } }, same: [['pay', 'own']] }],
});

test.each<[string, Rule, MessageOutline[], string]>([
  ['a dropped request', eventually(pay), [lost(pay)], 'violated'],
  ['a failed request', eventually(pay), [{ ...pay, outcome: 'failed' }], 'violated'],
  ['a request that was refused unread', eventually(pay), [{ ...pay, outcome: 'rejected' }], 'violated'],
  ['a request that was still held', eventually(pay), [{ ...pay, outcome: 'pending' }], 'violated'],
  ['a request whose caller gave up', eventually(pay), [{ ...pay, outcome: 'aborted' }], 'satisfied'],
  ['a reply whose caller gave up', eventually(reply), [pay, { ...reply, outcome: 'aborted' }], 'violated'],
  ['an event written by hand', eventually(pay), [{ ...pay, kind: 'event' }], 'satisfied'],
  ['a retry', precedes(pay, ship), [lost(pay), pay, ship], 'satisfied'],
  ['a retry that is too late', precedes(pay, ship), [lost(pay), ship, pay], 'violated'],
  ['a lost trigger', precedes(pay, ship), [lost(ship)], 'violated'],
  [
    'a lost message in between',
    precedes(pay, ship, { without: order }),
    [pay, lost(order), ship],
    'violated',
  ],
  ['a lost end of "before"', never(ship, { before: pay }), [lost(pay), ship, pay], 'violated'],
  ['a lost "until"', never(ship, { after: order, until: pay }), [order, lost(pay), ship], 'violated'],
  [
    'a lost end of "between"',
    never(ship, { between: [order, pay] }),
    [order, lost(pay), ship, pay],
    'violated',
  ],
  ['true', respondsTo(true, order), [order, lost(pay)], 'violated'],
  ['not', eventually(not(order)), [order, lost(pay)], 'violated'],
  ['an outcome', eventually({ ...pay, outcome: 'dropped' }), [lost(pay)], 'satisfied'],
  ['an outcome in allOf', eventually(allOf(pay, { outcome: 'dropped' })), [lost(pay)], 'satisfied'],
  ['an outcome in another branch', eventually(anyOf(pay, lost(ship) as object)), [lost(pay)], 'violated'],
  [
    'the next that arrived',
    nextIsFull,
    [order, lost({ ...pay, body: { amount: 1 } }), { ...pay, body: { amount: 20 } }],
    'satisfied',
  ],
  ['a lost message that is only described', comesFromShop, [lost({ ...pay, from: 'shop' })], 'satisfied'],
])('%s', (_, checked, messages, verdict) => {
  expect(checked.check(Trace.from(messages)).verdict).toBe(verdict);
});

test('losing messages never mends a rule that is broken without them', () => {
  const random = new SeededRandom(14);
  const maker = new RandomRules(random, true);
  let broken = 0;
  for (let round = 0; round < 1500; round++) {
    const checked = maker.rule();
    const messages = maker
      .trace(6)
      .map((step) => (random.chance(0.4) ? lost(step) : step)) as MessageOutline[];
    if (checked.check(Trace.from(messages.filter(({ outcome }) => !outcome))).verdict !== 'violated')
      continue;
    broken++;
    const { verdict } = checked.check(Trace.from(messages));
    expect({ verdict, rule: checked.definition, messages }).toMatchObject({ verdict: 'violated' });
  }
  expect(broken).toBeGreaterThan(300);
});

test('a monitor fails exactly when the verdict is final, whenever messages arrive, are held up or are lost', () => {
  const random = new SeededRandom(15);
  const maker = new RandomRules(random, true);
  let failed = 0;
  for (let round = 0; round < 1000; round++) {
    const checked = maker.rule();
    const trace = new Trace();
    using monitor = new RuleMonitor(trace, checked);
    const steps = maker.trace(7);
    let underWay: Message[] = [];
    while (steps.length + underWay.length > 0 && monitor.violations.length === 0) {
      const step = underWay.length === 0 || random.chance(0.6) ? steps.shift() : undefined;
      if (step) {
        const content = { body: Item.fromValue(step.body) };
        underWay.push(
          trace.recorder.record({ kind: 'request', outcome: 'pending', time: step.time, content }),
        );
        trace.recorder.launch(underWay.at(-1)!);
      } else {
        const message = random.pick(underWay);
        underWay = underWay.filter((other) => other !== message);
        const releasedAt = random.chance(0.4) ? trace.messages.at(-1)!.time : undefined;
        trace.recorder.update(message, { outcome: random.chance(0.4) ? 'dropped' : 'delivered', releasedAt });
        trace.recorder.land(message);
      }
      const isFinal = checked.check(trace).verdict === 'violated';
      expect([checked.definition, monitor.violations.length > 0]).toEqual([checked.definition, isFinal]);
    }
    if (monitor.violations.length === 0) continue;
    failed++;
    for (const message of underWay)
      trace.recorder.update(message, { outcome: random.pick(['dropped', 'delivered']) });
    expect([checked.definition, checked.check(trace.snapshot()).verdict]).toEqual([
      checked.definition,
      'violated',
    ]);
  }
  expect(failed).toBeGreaterThan(200);
});
