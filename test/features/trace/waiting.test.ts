import { MockResponse, TimeoutError, Trace, VerificationError } from 'choreo-rehearsal';
import { failureOf, PATIENTLY, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();
const getPrice = { operation: 'getPrice' };

describe('waitFor', () => {
  test('wakes on arrival, and counts what is already there', async () => {
    const mock = await rig.mock({ fallback: 'sample' });
    const client = rig.client(mock);
    await client.request('getPrice', 'milk');
    const two = mock.trace.waitFor(getPrice, { count: 2, ...PATIENTLY });
    const tea = mock.trace.waitFor({ body: { name: 'tea' } }, PATIENTLY);
    await client.request('getPrice', 'tea');
    expect((await two).map(({ body }) => body?.value)).toEqual([{ name: 'milk' }, { name: 'tea' }]);
    expect((await tea).id).toBe(3);
  });

  test("gives up before jest's own 5 s", async () => {
    const error = await failureOf(new Trace().waitFor(getPrice));
    expect(error).toBeInstanceOf(TimeoutError);
    expect(error.message).toBe(
      'No message matched { operation: "getPrice" } within 3000 ms.\n\nNo messages were recorded.',
    );
  });

  test('says how many came', async () => {
    const mock = await rig.mock({ fallback: 'sample' });
    await rig.client(mock).request('getPrice', 'milk');
    await expect(mock.trace.waitFor(getPrice, { count: 2, timeout: 1 })).rejects.toThrow(
      'Only 1 of 2 messages matched { operation: "getPrice" } within 1 ms:\n  #1 (unknown) -> store getPrice { name: "milk" }',
    );
  });

  test('does not wait on a closed trace', async () => {
    await expect(Trace.from([]).waitFor(getPrice, { timeout: Infinity })).rejects.toThrow(VerificationError);
  });

  test('points at the line of the test that waited', async () => {
    async function waitInVain(): Promise<void> {
      await new Trace().waitFor(getPrice, { timeout: 1 });
    }
    expect((await failureOf(waitInVain())).stack).toContain('waitInVain');
  });
});

describe('settled', () => {
  test('waits for a reply, and for what follows it', async () => {
    const mock = await rig.mock({ fallback: 'sample' });
    const client = rig.client(mock);
    const restock = (): Promise<unknown> => client.request('restock', 'milk', 1);
    mock.returnFor('getPrice', new MockResponse().withDelay(30).replyWith(1).andThen(restock));
    const call = client.request('getPrice', 'milk');
    await mock.trace.waitFor(getPrice, PATIENTLY);
    await mock.trace.settled({ quietFor: 0, ...PATIENTLY });
    expect(mock.trace.messages.map(({ operation }) => operation)).toEqual([
      'getPrice',
      'getPrice',
      'restock',
      'restock',
    ]);
    await call;
  });

  test('says what is still in flight', async () => {
    const mock = (await rig.mock()).returnFor('getPrice', new MockResponse().neverReply());
    const call = failureOf(rig.client(mock).request('getPrice', 'milk'));
    await mock.trace.waitFor(getPrice, PATIENTLY);
    await expect(mock.trace.settled({ timeout: 20 })).rejects.toThrow(
      'The trace did not settle within 20 ms.\n\nStill in flight:\n  #1 (unknown) -> store getPrice { name: "milk" }',
    );
    await mock.stop();
    await Promise.all([call, mock.trace.settled(PATIENTLY)]);
  });
});

test('a snapshot stays as it was', async () => {
  const mock = await rig.mock({ fallback: 'sample' });
  const client = rig.client(mock);
  await client.request('getPrice', 'milk');
  const snapshot = mock.trace.snapshot();
  await client.request('getPrice', 'tea');
  mock.reset();
  expect([snapshot.length, snapshot.closed, mock.trace.length]).toEqual([2, true, 0]);
  expect(snapshot.messages[1]?.answers).toBe(snapshot.messages[0]);
});

test('past its limit, a trace fails rather than show part of the story', async () => {
  const mock = await rig.mock({ fallback: 'sample', trace: new Trace({ maxMessages: 1 }) });
  await rig.client(mock).request('getPrice', 'milk');
  expect(() => mock.trace.filter({ kind: 'fault' })).toThrow('passed its limit of 1 message');
  await expect(mock.trace.waitFor({ kind: 'fault' })).rejects.toThrow('raise maxMessages');
});
