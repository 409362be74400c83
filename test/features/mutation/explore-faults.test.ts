import {
  exploreFaults,
  Interceptor,
  rule,
  WSClient,
  WSMock,
  type FaultExplorationOptions,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';

const ORDER = { customer: 'Ana', lines: [{ name: 'milk', quantity: 2 }] };
let store: WSMock;
let interceptor: Interceptor;
let client: WSClient;

beforeAll(async () => {
  store = await new WSMock('store', 'docs/samples/store.wsdl', { fallback: 'sample' }).start();
  interceptor = await new Interceptor().intercept().from('shop').to(store);
  client = new WSClient(interceptor.wsdlUrl);
});

afterAll(() => Promise.all([interceptor.stop(), store.stop()]));

const order = (): Promise<unknown> => client.request('order', ORDER);
const restock = (): Promise<unknown> => client.request('restock', ORDER.lines[0]);
const received = (operation: string): number => store.trace.filter({ operation }).length;

function explore(options: Partial<FaultExplorationOptions<void>>): ReturnType<typeof exploreFaults> {
  return exploreFaults({
    ...{ observe: interceptor, prepare: () => store.trace.reset(), scenario: order, invariant: () => true },
    ...{ delay: 1, settle: { quietFor: 0, timeout: 30_000 } },
    ...options,
  });
}

test('a retry after a lost reply orders twice', async () => {
  const { counterexample, message } = await explore({
    scenario: () => order().catch(order),
    invariant: () => received('order') <= 1,
    faults: ['fail', 'delay', 'lose-reply'],
  });

  expect(counterexample?.faults).toMatchObject([
    { fault: 'lose-reply', message: { operation: 'order' }, nth: 1 },
  ]);
  expect(message).toContain(
    'broken by 1 fault, and by no fewer:\n  lose-reply shop -> store order\n\nThe invariant gave false.',
  );
});

describe('a message that only a recovery path has', () => {
  const recovering = {
    scenario: () => order().catch(restock),
    invariant: () => received('order') + received('restock') > 0,
  };

  test('gets faults too', async () => {
    const { counterexample } = await explore(recovering);

    expect(counterexample?.faults).toMatchObject([
      { fault: 'fail', message: { operation: 'order' } },
      { fault: 'fail', message: { operation: 'restock' } },
    ]);
  });

  test('is out of reach of one fault, or of "only"', async () => {
    expect(await explore({ ...recovering, maxFaults: 1 })).toMatchObject({ verdict: 'holds', runs: 5 });
    await expect(await explore({ ...recovering, only: { operation: 'order' } })).toHold();
  });

  test('leaves the verdict open if the runs are used up', async () => {
    const result = await explore({ ...recovering, maxRuns: 3 });

    expect(result).toMatchObject({ verdict: 'inconclusive', runs: 3 });
    expect(() => expect(result).toHold()).toThrow('Raise maxRuns');
  });
});

test("the invariant hears of the scenario's error, and may throw", async () => {
  const { counterexample } = await explore({ invariant: ({ error }) => expect(error).toBeUndefined() });

  expect(counterexample).toMatchObject({
    faults: [{ fault: 'fail' }],
    reason: expect.stringContaining('toBeUndefined') as unknown,
  });
});

test('an invariant that is false anyway needs no fault', async () => {
  expect(await explore({ invariant: () => false })).toMatchObject({
    runs: 1,
    counterexample: { faults: [] },
  });
});

test('a rule can be the invariant, and must be triggered', async () => {
  const priced = (operation: string): ReturnType<typeof rule> =>
    rule({
      name: 'priced first',
      when: { points: { then: { operation } } },
      require: [
        {
          points: { price: { operation: 'getPrice', kind: 'response' } },
          order: [{ from: 'price', to: 'then' }],
        },
      ],
    });
  const careless = { scenario: () => client.request('getPrice', 'milk').then(order, order), maxFaults: 1 };

  expect(await explore({ ...careless, invariant: priced('order') })).toMatchObject({
    counterexample: { faults: [{ fault: 'fail', message: { operation: 'getPrice' } }] },
  });
  expect(await explore({ ...careless, invariant: priced('restock') })).toMatchObject({ verdict: 'vacuous' });
});

test('a scenario with no message proves nothing', async () => {
  expect(await explore({ scenario: () => undefined })).toMatchObject({ verdict: 'vacuous', runs: 1 });
});

test.each([
  [{ scenario: () => Promise.reject(new Error('broken anyway')) }, 'broken anyway'],
  [{ faults: ['dely'] }, 'There is no fault "dely". Did you mean "delay"?'],
  [{ invariant: [] }, 'needs a function or a rule as its invariant'],
  [{ invariant: () => 1 }, 'must give true or false'],
  [{ observe: undefined }, 'needs a run, an interceptor or a broker'],
  [{ maxFaults: 0 }, 'maxFaults'],
])('%p is refused', async (options, problem) => {
  await expect(explore(options as never)).rejects.toThrow(problem);
});
