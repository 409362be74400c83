import {
  Broker,
  EventMock,
  eventually,
  Interceptor,
  MockResponse,
  never,
  type RSClient,
  respondsTo,
  RSMock,
  RuleMonitor,
  type Run,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { call, SHELTER, shopSystem } from '../../support/small-system';

const REMOVAL = { operation: 'removePet' };

let run: Run;
let stored: string | string[] | undefined;
/** The shop goes on with the order that it was last given. */
let resume: () => Promise<void>;

beforeEach(async () => {
  const system = shopSystem(({ headers }, env) => {
    stored = headers.traceparent;
    resume = () => call(`${env.SHELTER}/pets/7`, 'DELETE', stored);
  });
  run = await system.enact();
});
afterEach(() => run.stop());

const order = (): Promise<unknown> => run.client<RSClient>('shop').post('/orders');
const allowRemoval = (): unknown =>
  run.mock<RSMock>('shelter').returnFor('removePet', new MockResponse().optional());

describe('verify', () => {
  test('a misspelt stub or fault is refused where it is written', () => {
    expect(() => run.mock<RSMock>('shelter').returnFor('removPet', new MockResponse())).toThrow(
      '"removePet"?',
    );
    expect(() => run.edge('shop', 'shelter').on({ operation: 'removPet' }).drop()).toThrow('"removePet"?');
  });

  test.each([
    ['POST /ordrs', true],
    ['POST /orders', false],
  ])('with no contract, a fault for %s never fires: %s', async (operation, isRed) => {
    run.edge('test', 'shop').on({ operation }).delay(1);
    await order();

    if (isRed) expect(() => run.verify()).toThrow('This fault never fired');
    else expect(() => run.verify()).not.toThrow();
  });

  test.each([
    ['comes', true, false],
    ['never comes', false, false],
    ['is dropped', true, true],
  ])('a stub whose request %s', async (_, isSent, isDropped) => {
    run.mock<RSMock>('shelter').returnFor('removePet', new MockResponse());
    if (isDropped) run.edge('shop', 'shelter').on(REMOVAL).drop();
    await order();
    if (isSent) await resume();

    if (isSent && !isDropped) expect(() => run.verify()).not.toThrow();
    else expect(() => run.verify()).toThrow('never used the stub removePet');
  });

  test("a late request is judged by its own test's stubs, and is told of once", async () => {
    await order();
    run.verify();
    await run.reset();
    allowRemoval();
    await resume();

    expect(run.trace.length).toBe(0);
    expect(() => run.verify()).toThrow(
      /After the test "verify a late request.*" had ended: The shelter mock has no stub/,
    );
    expect(() => run.verify()).not.toThrow();
  });

  test('a late request that its own test had a stub for is served by it', async () => {
    allowRemoval();
    await order();
    run.verify();
    await run.reset();

    const late = await fetch(`${run.url('shelter')}/pets/7`, {
      method: 'DELETE',
      headers: { traceparent: String(stored) },
    });

    expect(late.status).toBe(204);
    expect(run.trace.length).toBe(0);
    expect(() => run.verify()).not.toThrow();
  });

  test('a mock that stands alone judges a late request too', async () => {
    await using shelter = await new RSMock('shelter', SHELTER).start();
    await order();
    shelter.verify();
    shelter.reset();
    await call(`${shelter.url}/pets/7`, 'DELETE', stored);

    expect(() => shelter.verify()).toThrow(/had ended: The shelter mock has no stub for .*removePet/);
  });

  test.each([
    [7, undefined],
    [8, /had ended: The bank mock has no stub for/],
    ['seven', /had ended: This event does not fit its schema/],
  ])('a late event with the id %j is judged by its stubs and its schema', async (id, problem) => {
    const schemas = { ordered: { properties: { id: { type: 'integer' } } } };
    await using broker = await new Broker({ schemas }).start();
    await using bank = await new EventMock('bank', broker).start();
    bank.returnFor('ordered', new MockResponse().whenReceive({ id: 7 }).optional());
    await order();
    bank.verify();
    await broker.reset();
    bank.reset();

    const late = await broker.publish('ordered', { id, traceparent: stored }, { validate: false });
    while (late.outcome === 'pending') await broker.trace.settled({ quietFor: 5 });

    expect(broker.trace.length).toBe(0);
    if (problem) expect(() => broker.verify()).toThrow(problem);
    else expect([late.outcome, await broker.verify()]).toEqual(['acknowledged', undefined]);
  });
});

describe('a monitor', () => {
  test('refuses a misspelt name at once on a run', () => {
    expect(() => run.monitor(never({ operation: 'removPet' }))).toThrow('Did you mean "removePet"?');
    expect(() => run.monitor(never({ to: 'sheltr' }))).toThrow('Did you mean "shelter"?');
    expect(() => run.monitor(never({ ...REMOVAL, path: { ids: 7 } }))).toThrow('Did you mean "id"?');
  });

  test('refuses a sender that never came when the run is verified', () => {
    run.monitor(never({ from: 'auditor' }));

    expect(() => run.verify()).toThrow('there is no role "auditor"');
  });

  test('refuses a misspelt name by verify() where actors may still join', async () => {
    await using shelter = new RSMock('shelter', SHELTER);
    using wrong = new RuleMonitor(shelter, never({ operation: 'removPet' }));
    using right = new RuleMonitor(shelter, never(REMOVAL));
    await shelter.start();

    await expect(wrong.verify()).rejects.toThrow('Did you mean "removePet"?');
    await expect(right.verify()).resolves.toBeUndefined();
  });

  test('proves nothing with no messages, or on a trace that nobody records in', async () => {
    using waiting = run.monitor(eventually(REMOVAL));
    using deaf = new RuleMonitor(new Interceptor(), never(REMOVAL));

    await expect(waiting.verify({ timeout: 0 })).rejects.toThrow('pending');
    await expect(deaf.verify()).rejects.toThrow('Nobody records in this trace');
  });

  test.each([
    ['comes', undefined, false],
    ['is held back by the test', 'hold', false],
    ['is dropped', 'drop', true],
    ['never comes', 'none', true],
  ] as const)('of an obligation whose message %s', async (_, fate, isRed) => {
    run.monitor(respondsTo(REMOVAL, { to: 'shop' }, { name: 'an order is carried out' }));
    allowRemoval();
    const fault = fate && fate !== 'none' ? run.edge('shop', 'shelter').on(REMOVAL)[fate]() : undefined;
    await order();
    if (fate !== 'none') await Promise.race([resume(), ...(fate === 'hold' ? [fault!.fired()] : [])]);

    if (isRed) expect(() => run.verify()).toThrow(/an order is carried out.* is violated/);
    else expect(() => run.verify()).not.toThrow();
  });

  test('is broken by a dropped message', async () => {
    run.monitor(never(REMOVAL, { name: 'no pet is removed' }));
    run.edge('shop', 'shelter').on(REMOVAL).drop();
    await order();
    await resume();

    expect(() => run.verify()).toThrow('no pet is removed');
  });

  test.each([
    ['its own test', true],
    ['only the next test', false],
  ])('that watched %s, and a late message', async (_, isOwn) => {
    const watch = (): unknown => run.monitor(never(REMOVAL, { name: 'no pet is removed' }));
    allowRemoval();
    if (isOwn) watch();
    await order();
    run.verify();
    await run.reset();
    if (!isOwn) watch();
    await resume();

    if (isOwn) expect(() => run.verify()).toThrow(/had ended: .*no pet is removed/);
    else expect(() => run.verify()).not.toThrow();
  });
});
