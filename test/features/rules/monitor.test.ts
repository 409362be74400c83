import path from 'node:path';
import {
  Choreography,
  loadRules,
  MockResponse,
  never,
  respondsTo,
  RuleMonitor,
  Trace,
  type RuleResult,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { buy } from '../../../examples/future-market/tests/market';
import { marketWith, SEEDED_FAULTS } from '../../support/seeded-faults';
import { PATIENTLY, StoreRig } from '../../support/store-rig';
import { record } from './support/monitor-steps';
import { about, paidFirst } from './support/orders';

const rig = new StoreRig();
const ORDER = { body: { orderId: 1 } };

test('a violation fails a wait that is under way, until the trace is reset', async () => {
  const trace = new Trace();
  using monitor = new RuleMonitor(trace, paidFirst);
  const waiting = trace.waitFor({ operation: 'deliver' }, PATIENTLY);
  record(trace, ORDER, 'ship');

  await expect(waiting).rejects.toThrow('Rule "paid first" is violated.');
  await expect(monitor.verify()).rejects.toThrow('Rule "paid first" is violated.');
  trace.reset();
  record(trace, ORDER, 'pay');
  record(trace, ORDER, 'ship');
  await monitor.verify();
});

test('a time bound runs out though no message comes', async () => {
  const trace = new Trace();
  const violation = new Promise<RuleResult>((onViolation) => {
    new RuleMonitor(trace, respondsTo(about('ship'), about('pay'), { within: 10 }), { onViolation });
  });
  record(trace, ORDER, 'pay');

  await expect(trace.waitFor({ operation: 'ship' }, PATIENTLY)).rejects.toThrow('is violated');
  expect((await violation).violation?.values).toEqual({ order: 1 });
});

test('verify does not pass what is still pending', async () => {
  const trace = new Trace();
  using monitor = new RuleMonitor(trace, respondsTo(about('ship'), about('pay')));
  record(trace, ORDER, 'pay');

  expect(monitor.violations).toEqual([]);
  await expect(monitor.verify({ timeout: 10 })).rejects.toThrow('is pending');
});

test('a function that throws fails the monitor, and not the actor that recorded the message', async () => {
  const trace = new Trace();
  using monitor = new RuleMonitor(
    trace,
    never({ body: () => JSON.parse('{') as boolean }, { name: 'broken' }),
  );
  record(trace, ORDER);
  await expect(monitor.verify()).rejects.toThrow('The monitor of "broken" failed');
});

test('it sees what the receiver adds to a message that the sender has already recorded', async () => {
  const trace = new Trace();
  const store = await rig.mock({ trace, fallback: 'sample' });
  using monitor = new RuleMonitor(trace, never({ mocked: true }), { interrupt: false });
  await rig.client(store, { trace }).request('getPrice', 'milk');

  expect(monitor.violations).toMatchObject([{ violation: { points: { forbidden: { id: 1 } } } }]);
});

test('on an enacted choreography it catches an unpaid delivery, and refuses an unknown operation', async () => {
  using market = marketWith(SEEDED_FAULTS['ships an unpaid order']);
  const run = await (await Choreography.load(market.descriptor)).enact();
  try {
    const slip = never({ operation: 'setDelivery' }, { name: 'slip' });
    const refusal = /Rule "slip".*no contract has an operation "setDelivery"/;
    expect(() => run.monitor(slip)).toThrow(refusal);
    expect(() => expect(run).toSatisfyRule(slip)).toThrow(refusal);

    run.monitor(await loadRules(path.join(market.folder, 'future-market.rules.yaml')));
    run.mock('bank').returnFor('pay', new MockResponse().replyWithFault(402, { reason: 'no funds' }));
    await expect(buy(run, ['milk'])).rejects.toThrow('Rule "nothing ships unpaid" is violated.');
    expect(() => run.verify()).toThrow('nothing ships unpaid');
  } finally {
    await run.stop();
  }
});
