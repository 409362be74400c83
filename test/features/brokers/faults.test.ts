import { eventually, never, Trace } from 'choreo-rehearsal';
import { StoreRig } from '../../support/store-rig';
import { PATIENTLY } from '../../support/test-broker';
import type { Peer } from '../../support/peer';
import { useBroker } from './use-broker';

const rig = new StoreRig();
const stage = useBroker();
let shop: Peer;
let bank: Peer;
let audit: Peer;

beforeEach(async () => {
  shop = await stage.join('shop');
  bank = await stage.join('bank', 'ordered');
  audit = await stage.join('audit', '#');
});

/** Each publish waits for its confirm, so a fault that upsets confirms hangs the test. */
async function order(...payloads: string[]): Promise<void> {
  for (const payload of payloads) await shop.publish('ordered', payload);
}

describe.each([
  ['every consumer', { operation: 'ordered' }, true],
  ['one consumer', { operation: 'ordered', to: 'bank' }, false],
])('a fault for %s', (_, pattern, strikesAll) => {
  async function expectReceived(expected: string[], sent = ['1', '2', '3']): Promise<void> {
    await stage.settled();
    expect(bank.texts).toEqual(expected);
    expect(audit.texts).toEqual(strikesAll ? expected : sent);
    expect(stage.broker.trace.length).toBe(sent.length);
    stage.broker.verify();
  }

  test('drops', async () => {
    const fault = stage.broker.on(pattern, { nth: 2 }).drop();
    await order('1', '2', '3');
    await expectReceived(['1', '3']);
    expect(fault.messages).toMatchObject([{ id: 2, injected: ['drop'] }]);
    expect(fault.messages[0]!.outcome).toBe(strikesAll ? 'dropped' : 'acknowledged');
  });

  test('duplicates', async () => {
    const fault = stage.broker.on(pattern, { nth: 2 }).duplicate(2);
    await order('1', '2', '3');
    await expectReceived(['1', '2', '2', '2', '3']);
    const toBank = fault.messages[0]!.deliveries.filter(({ to }) => to === 'bank');
    expect(toBank.map(({ outcome }) => outcome)).toEqual(Array(3).fill('acknowledged'));
  });

  test('reorders', async () => {
    stage.broker.on(pattern, { nth: 2 }).reorder({ within: PATIENTLY.timeout });
    await order('1', '2', '3');
    await expectReceived(['1', '3', '2']);
  });

  test('holds, and the event stays in flight', async () => {
    const hold = stage.broker.on(pattern, { times: 2 }).hold();
    await order('1', '2', '3');
    await bank.untilReceived(1);
    await expect(stage.broker.trace.settled({ timeout: 20 })).rejects.toThrow(/in flight:\n {2}#1 shop/);
    hold.release();
    await expectReceived(['3', '1', '2']);
  });

  test('delays', async () => {
    stage.broker.on(pattern).delay(150);
    await order('1');
    await expectReceived(['1'], ['1']);
    const { time, deliveries } = stage.broker.trace.messages[0]!;
    expect(deliveries.find(({ to }) => to === 'bank')!.time - time).toBeGreaterThan(140);
  });

  test('alters, and keeps long numbers', async () => {
    const sent = '{"id":12345678901234567890,"total":5}';
    stage.broker.on({ ...pattern, body: { total: 5 } }).alter<number>('total', (total) => total * 100);
    await order(sent);
    await expectReceived(['{"id":12345678901234567890,"total":500}'], [sent]);
  });
});

test('a misrouted event goes to the subscribers of the other topic', async () => {
  stage.broker.on({ from: 'shop' }, { nth: 1 }).misroute('cancelled');
  await order('1', '2');
  await stage.settled();
  expect(bank.texts).toEqual(['2']);
  expect(audit.received.map(({ topic }) => topic)).toEqual(['cancelled', 'ordered']);
  expect(stage.broker.trace.messages[0]).toMatchObject({ operation: 'ordered', url: 'cancelled' });
  for (const operation of ['ordered', 'cancelled'])
    expect(stage.broker.trace.filter({ operation, url: 'cancelled' }).length).toBe(1);
});

test.each(['drop', 'misroute', 'hold'] as const)(
  'to a rule, an event that a %s keeps from its subscribers was sent to them and has not arrived',
  async (kind) => {
    await stage.join('mail', 'cancelled');
    const builder = stage.broker.on({ operation: 'ordered' });
    const fault = kind === 'misroute' ? builder.misroute('lost') : builder[kind]();
    await order('1');
    await fault.fired();
    const file = rig.files({ 'trace.jsonl': '' });
    await stage.broker.trace.save(file);

    for (const trace of [stage.broker.trace.snapshot(), await Trace.load(file)]) {
      expect(never({ to: 'bank', operation: 'ordered' }).check(trace).verdict).toBe('violated');
      expect(eventually({ to: 'bank' }).check(trace).message).toMatch(/violated[^]*arrived/);
      expect(never({ to: /mail/ }).check(trace).verdict).toBe('satisfied');
      expect(trace.filter({ to: /bank/ }).length).toBe(0);
    }
  },
);

test('a held event still arrives after its publisher has gone', async () => {
  const hold = stage.broker.on({ from: 'shop' }).hold();
  await order('1');
  stage.broker.cut('shop');
  hold.release();
  await stage.settled();
  expect(bank.texts).toEqual(['1']);
});

test('faults apply to what a test publishes', async () => {
  stage.broker.on({ from: 'test' }, { nth: 1 }).drop();
  stage.broker.on({ from: 'test' }, { nth: 2 }).duplicate();
  await stage.broker.publish('ordered', 1);
  await stage.broker.publish('ordered', 2);
  await stage.settled();
  expect(bank.texts).toEqual(['2', '2']);
});

test('every publish of a burst is confirmed, whatever is dropped or repeated', async () => {
  stage.broker.on({ body: (n: number) => n % 3 === 0 }).drop();
  stage.broker.on({ body: (n: number) => n % 5 === 0 }).duplicate();
  const numbers = Array.from({ length: 300 }, (_, index) => index);
  await Promise.all(numbers.map((n) => shop.publish('ordered', String(n))));
  await stage.settled();
  const expected = numbers.filter((n) => n % 3 !== 0).flatMap((n) => (n % 5 === 0 ? [n, n] : [n]));
  expect(bank.texts.map(Number)).toEqual(expected);
});

test('verify() names a fault that never fired, and one that could not be applied', async () => {
  stage.broker.on({ operation: 'payed' }).drop();
  stage.broker.on({ operation: 'ordered' }).alter('totl', 1);
  await order('{"total":5}');
  await stage.settled();
  expect(bank.texts).toEqual(['{"total":5}']);
  expect(() => stage.broker.verify()).toThrow(/Did you mean "total"[^]*never fired: drop on .*payed/);
});

test('a service that is cut off gets what it missed when it is back', async () => {
  stage.broker.cut('bank', { reconnect: false });
  await bank.closed;
  await expect(stage.join('bank')).rejects.toThrow();
  await order('1');
  await stage.settled();

  stage.broker.restore('bank');
  const returned = await stage.join('bank');
  await stage.settled();
  expect(returned.texts).toEqual(['1']);
  expect(stage.broker.trace.messages[0]!.deliveries.map(({ to }) => to)).toEqual(['audit', 'bank']);
});

test('an event that was not acknowledged before a cut is delivered again, as the same message', async () => {
  bank.onEvent(() => stage.broker.cut('bank'));
  await order('1');
  await bank.closed;
  await stage.join('bank');
  await stage.settled();
  const [message, ...others] = stage.broker.trace.messages;
  const outcomes = message!.deliveries.filter(({ to }) => to === 'bank').map(({ outcome }) => outcome);
  expect([outcomes, message!.outcome, others]).toEqual([['failed', 'acknowledged'], 'acknowledged', []]);
});
