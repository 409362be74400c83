import { Broker, EventMock, MockResponse, never, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { StoreRig } from '../../support/store-rig';
import { PATIENTLY } from '../../support/test-broker';

const rig = new StoreRig();
let broker: Broker;
let bank: EventMock;

beforeEach(async () => {
  broker = await new Broker({ contract: 'docs/samples/bank.asyncapi.yaml', ...PATIENTLY }).start();
  bank = await new EventMock('bank', broker).start();
  bank.returnFor('getLimit', new MockResponse().replyWithPartial({ limit: 500 }));
});

afterEach(async () => {
  await bank.stop();
  await broker.stop();
});

async function ask(): Promise<void> {
  await broker.publish('getLimit', { ref: 'q-1', account: 'a-1' });
  await broker.trace.settled(PATIENTLY);
}

test("an answer goes by its request's operation and by its own topic, live and from a file", async () => {
  await ask();
  const file = rig.files({ 'trace.jsonl': '' });
  await broker.trace.save(file);
  const { url } = broker.trace.messages[1]!;

  for (const trace of [broker.trace, broker.trace.snapshot(), await Trace.load(file)]) {
    const ids = (pattern: object): number[] => trace.filter(pattern).messages.map(({ id }) => id);
    expect(trace.messages[1]).toMatchObject({ kind: 'event', operation: 'getLimit', answers: { id: 1 } });
    expect(ids({ operation: 'getLimit' })).toEqual([1]);
    expect(ids({ operation: 'getLimit', kind: 'event' })).toEqual([1, 2]);
    for (const pattern of [
      { from: 'bank' },
      { from: 'bank', operation: 'getLimit', body: { limit: 500 } },
      { answers: {} },
      { operation: url },
    ]) {
      expect(ids(pattern)).toEqual([2]);
      expect(never(pattern).check(trace).verdict).toBe('violated');
    }
    expect(trace).not.toHaveMessage({ answers: { operation: 'getLimit' }, body: { limit: 0 } });
    expect(trace).not.toHaveMessage({ from: 'bank', operation: 'getLimit', body: { limit: 0 } });
  }
});

test('a slip in a negation about an answer is refused', async () => {
  await ask();
  expect(() => expect(broker).not.toHaveMessage({ answers: { operation: 'getLimt' } })).toThrow(
    'Did you mean "getLimit"',
  );
  expect(() => expect(broker).not.toHaveMessage({ answers: {}, from: 'bnak' })).toThrow(
    'Did you mean "bank"',
  );
  expect(() => expect(broker).not.toHaveMessage({ answers: {}, body: { limt: 500 } })).toThrow(
    'Did you mean "limit"',
  );
});

test('a negation about an answer is refused while its request is on its way', async () => {
  broker.on({ operation: 'getLimit' }).delay(2500);
  await broker.publish('getLimit', { ref: 'q-1', account: 'a-1' });
  expect(() => expect(broker).not.toHaveMessage({ answers: { operation: 'getLimit' } })).toThrow('in flight');
});

test('a fault can choose the answer alone', async () => {
  broker.on({ answers: { operation: 'getLimit' } }).drop();
  await ask();
  expect(broker.trace.messages.map(({ outcome }) => outcome)).toEqual(['acknowledged', 'dropped']);
});
