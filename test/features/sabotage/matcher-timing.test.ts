import { Broker, EventMock, MockResponse, never, RSClient, RSMock, type Run } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { call, gate, shopSystem } from '../../support/small-system';

const TOO_EARLY = 'A message in flight could still decide it';
const REMOVAL = { operation: 'removePet' };

let run: Run;
let bankGate = gate();
let stored: string | string[] | undefined;

beforeAll(async () => {
  const system = shopSystem(
    async ({ url, headers }, env) => {
      if (url === '/remember') return void (stored = headers.traceparent);
      if (url === '/resume') return call(`${env.SHELTER}/pets/7`, 'DELETE', stored);
      await call(`${env.BANK}/charges`, 'POST', headers.traceparent);
      await call(`${env.SHELTER}/pets/7`, 'DELETE', headers.traceparent);
    },
    () => bankGate.opened,
  );
  run = await system.enact({ mock: { shelter: { fallback: 'sample' } } });
});
beforeEach(async () => {
  bankGate = gate();
  await run.reset();
});
afterAll(() => run.stop());

const order = (): Promise<unknown> => run.client<RSClient>('shop').post('/orders');

test('while a call is in flight, what it may lead to cannot be ruled out', async () => {
  const ordering = order();
  await run.trace.waitFor({ to: 'bank' });

  expect(() => expect(run).not.toHaveMessage(REMOVAL)).toThrow(TOO_EARLY);
  expect(() => expect(run).not.toHaveMessage({ kind: 'fault' })).toThrow(TOO_EARLY);
  expect(() => expect(run).toHaveMessage({ to: 'bank' }, 1)).toThrow(TOO_EARLY);
  expect(() => expect(run).not.toHaveMessagesInOrder({ to: 'bank' }, REMOVAL)).toThrow(TOO_EARLY);
  expect(() => expect(run).toSatisfyRule(never(REMOVAL), { timeout: 0 })).toThrow(TOO_EARLY);
  expect(() => expect(run.edge('shop', 'shelter')).not.toHaveMessage(REMOVAL)).toThrow(TOO_EARLY);
  expect(() => expect(run.mock('shelter')).not.toHaveMessage(REMOVAL)).toThrow(TOO_EARLY);
  expect(() => expect(run.trace.filter(REMOVAL)).toHaveMessage({}, 0)).toThrow(TOO_EARLY);
  expect(run).toHaveMessage({ to: 'bank' });
  expect(run.trace.snapshot()).not.toHaveMessage(REMOVAL);

  bankGate.open();
  await ordering;
  expect(run).toHaveMessage({ to: 'bank' }, 1);
  expect(run).not.toHaveMessage({ kind: 'fault' });
});

test('a rule waits for what is in flight, and is then judged', async () => {
  const ordering = order();
  await run.trace.waitFor({ to: 'bank' });

  await expect(expect(run).toSatisfyRule(never(REMOVAL), { timeout: 20 })).rejects.toThrow(TOO_EARLY);
  const broken = expect(run).toSatisfyRule(never(REMOVAL), { timeout: 30_000 });
  const kept = expect(run).toSatisfyRule(never({ operation: 'addPet' }), { timeout: 30_000 });
  bankGate.open();

  await Promise.all([expect(broken).rejects.toThrow('is violated'), kept, ordering]);
});

test('a call that can lead to nothing of the kind is no reason to wait', async () => {
  const asking = run.client<RSClient>('bank').get('/balance');
  await run.trace.waitFor({ to: 'bank', outcome: 'delivered' });

  expect(run).not.toHaveMessage(REMOVAL);
  expect(() => expect(run).not.toHaveMessage({ from: 'bank', status: 500 })).toThrow(TOO_EARLY);

  bankGate.open();
  await asking;
});

test.each([
  ['a request', {}],
  ['a reply', { kind: 'response' }],
] as const)(
  '%s that the test holds back decides nothing, nor do the calls that wait for it',
  async (_, pattern) => {
    bankGate.open();
    const hold = run.edge('shop', 'bank').on(pattern).hold();
    const ordering = order();
    await hold.fired();

    expect(run).not.toHaveMessage(REMOVAL);
    expect(run).not.toHaveMessage({ kind: 'fault' });

    hold.release();
    await ordering;
    expect(run).toHaveMessage(REMOVAL, 1);
  },
);

test.each([
  ['never replies', new MockResponse().neverReply(), undefined],
  ['waits for the test', new MockResponse().replyWith(() => gate().opened), undefined],
  ['waits longer than settled() does', new MockResponse().withDelay(60_000), undefined],
  ['replies soon', new MockResponse().withDelay(2900), TOO_EARLY],
])('a stub that %s', async (_, stub, refusal) => {
  await using bank = await new RSMock('bank').returnFor('POST /charges', stub).start();
  const client = new RSClient({ endpoint: bank.url });
  client.post('/charges').catch(() => undefined);
  await bank.trace.waitFor({});

  for (const subject of [bank, client]) {
    const absence = (): void => expect(subject).not.toHaveMessage({ kind: 'fault' });
    if (refusal) expect(absence).toThrow(refusal);
    else expect(absence).not.toThrow();
  }
});

test.each([
  [new MockResponse().neverReply(), undefined],
  [new MockResponse().withDelay(2900), TOO_EARLY],
])(
  "a stub of a run's mock is known to hold a request as soon as that has been waited for",
  async (stub, refusal) => {
    bankGate.open();
    run.mock<RSMock>('shelter').returnFor('removePet', stub);
    order().catch(() => undefined);
    await run.trace.waitFor(REMOVAL);

    const absence = (): void => expect(run).not.toHaveMessage({ operation: 'addPet' });
    if (refusal) expect(absence).toThrow(refusal);
    else expect(absence).not.toThrow();
  },
);

test('an event that its consumer has yet to act on decides, and one that is held does not', async () => {
  await using broker = await new Broker().start();
  await using bank = await new EventMock('bank', broker).start();
  bank.returnFor('ordered', new MockResponse().andPublish('paid', {}, { after: 2900 }));
  const hold = broker.on({ operation: 'ordered' }).hold();
  await broker.publish('ordered', {});

  expect(broker).not.toHaveMessage({ operation: 'paid' });
  hold.release();
  await broker.trace.waitFor({ to: 'bank' });
  expect(() => expect(broker).not.toHaveMessage({ operation: 'paid' })).toThrow(TOO_EARLY);
  expect(broker).toHaveMessage({ operation: 'ordered' }, 1);
});

test('a dropped message still breaks a negation, and does not pass for a delivered one', async () => {
  bankGate.open();
  run.edge('shop', 'shelter').on(REMOVAL).drop();
  await order();

  expect(() => expect(run).not.toHaveMessage(REMOVAL)).toThrow('but 1 did');
  expect(() => expect(run).toHaveMessage({ ...REMOVAL, outcome: 'delivered' })).toThrow('received "dropped"');
});

test('a message that a reset within the test leaves out does not pass for an absent one', async () => {
  await run.client<RSClient>('shop').post('/remember');
  await run.reset();
  await run.client<RSClient>('shop').post('/resume');

  expect(() => expect(run).not.toHaveMessage(REMOVAL)).toThrow(
    'continues a conversation from before reset()',
  );
  expect(() => expect(run).toHaveMessage(REMOVAL)).toThrow(
    /Left out of the trace[^]*shop -> shelter removePet/,
  );
  expect(run).not.toHaveMessage({ to: 'bank' });
});
