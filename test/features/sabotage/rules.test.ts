import { spawnSync } from 'node:child_process';
import path from 'node:path';
import {
  bind,
  Broker,
  EventMock,
  eventually,
  loadRules,
  MockResponse,
  never,
  precedes,
  respondsTo,
  RSClient,
  RuleMonitor,
  Trace,
  Interceptor,
  type WSClient,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { failureOf, MILK, PATIENTLY, STORE, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();
const [asked, ordered] = [{ operation: 'getPrice' }, { operation: 'order' }];
const askedFirst = precedes(asked, ordered);
const ORDER = { customer: 'Ana', lines: MILK };

async function store(): Promise<{ trace: Trace; edge: Interceptor; client: WSClient }> {
  const trace = new Trace();
  const edge = await rig.interceptor(await rig.mock({ fallback: 'sample', trace }), { trace });
  return { trace, edge, client: rig.client(edge) };
}

describe('a request', () => {
  test('that arrives meets an obligation', async () => {
    const { trace, client } = await store();
    await client.request('getPrice', 'milk');
    await client.request('order', ORDER);

    await expect(trace).toSatisfyRule(askedFirst, PATIENTLY);
  });

  test('that is dropped meets none, and still breaks a prohibition', async () => {
    const { trace, edge, client } = await store();
    using monitor = new RuleMonitor(trace, askedFirst);
    edge.on(asked).drop();
    await failureOf(client.request('getPrice', 'milk'));
    await client.request('order', ORDER);

    expect(monitor.violations[0]?.message).toMatch(/"earlier": .* it never arrived:\n +#1 .*dropped/);
    expect(never(asked).check(trace).message).toContain('This must never happen');
  });

  test('that is held meets none while it is', async () => {
    const { trace, edge, client } = await store();
    using monitor = new RuleMonitor(trace, askedFirst);
    const file = rig.files({ 'trace.jsonl': '' });
    const hold = edge.on(asked).hold();
    const price = client.request('getPrice', 'milk');
    await hold.fired();
    await client.request('order', ORDER);

    expect(askedFirst.check(trace).message).toMatch(/is pending[^]*has not arrived yet/);
    expect(askedFirst.check(trace.snapshot()).verdict).toBe('violated');
    hold.release();
    await price;
    await trace.save(file);

    const lateness =
      /is violated[^]*"earlier" \(#1\) was held up until [\d.]+ ms after "later" \(#2\) was sent/;
    expect(monitor.violations[0]?.message).toMatch(lateness);
    expect(askedFirst.check(await Trace.load(file)).message).toMatch(lateness);
  });

  test('that is delayed counts from when it goes on', async () => {
    const { trace, edge, client } = await store();
    edge.on({}).delay(150);
    await client.request('getPrice', 'milk');
    await client.request('order', ORDER);
    const answer = { kind: 'response', ...asked } as const;

    expect(respondsTo(ordered, answer, { within: 100 }).check(trace.snapshot()).message).toContain(
      'Too late',
    );
    await expect(trace).toSatisfyRule([askedFirst, respondsTo(ordered, answer, { within: 60_000 })]);
  });

  test('that comes late misses its bound', async () => {
    const { trace, client } = await store();
    await client.request('getPrice', 'milk');
    await trace.settled({ quietFor: 20 });
    await client.request('order', ORDER);

    expect(respondsTo(ordered, asked, { within: 5 }).check(trace.snapshot()).message).toContain('Too late');
    await expect(trace).toSatisfyRule(respondsTo(ordered, asked, { within: 60_000 }), PATIENTLY);
  });
});

test('a reply that is lost satisfies nobody, not even one who is waiting as the service sends it', async () => {
  const { trace, edge, client } = await store();
  const answered = eventually({ kind: 'response', ...asked });
  edge.on(asked, { nth: 1 }).dropReply();
  const verdicts = new Set<string>();
  const unsubscribe = trace.feed.subscribe(() => verdicts.add(answered.check(trace).verdict));
  await failureOf(client.request('getPrice', 'milk'));
  unsubscribe();

  expect([...verdicts]).toEqual(['pending']);
  expect(answered.check(trace).message).toContain('it never arrived');
  await client.request('getPrice', 'milk');
  await expect(trace).toSatisfyRule(answered, PATIENTLY);
});

describe('an event', () => {
  const paid = { operation: 'paid' };

  async function consumers(...roles: string[]): Promise<Broker> {
    const broker = await rig.stopping(new Broker()).start();
    for (const role of roles)
      (await rig.stopping(new EventMock(role, broker)).start()).returnFor('paid', new MockResponse());
    return broker;
  }

  test('that no consumer gets meets no obligation, unless publishing is all that is asked', async () => {
    const broker = await consumers();
    await broker.publish('paid', { id: 1 });
    await broker.trace.settled(PATIENTLY);

    expect(eventually(paid).check(broker.trace.snapshot()).message).toMatch(/violated[^]*no consumer got it/);
    await expect(broker).toSatisfyRule(eventually({ ...paid, outcome: 'delivered' }));
  });

  test('that is held up for one consumer is late only for that one', async () => {
    const broker = await consumers('bank', 'audit');
    const [opened, shipped] = [{ operation: 'opened' }, { operation: 'shipped' }];
    const hold = broker.on({ to: 'bank' }).hold();
    for (const topic of ['opened', 'paid']) await broker.publish(topic, {});
    await hold.fired();
    await broker.publish('shipped', {});
    hold.release();
    await broker.trace.settled(PATIENTLY);
    const trace = broker.trace.snapshot();
    const verdictsFor = (to: string): string[] =>
      [
        precedes({ ...paid, to }, shipped),
        never(shipped, { after: opened, until: { ...paid, to } }),
        respondsTo({ ...paid, to }, opened, { without: shipped }),
      ].map((rule) => rule.check(trace).verdict);

    expect(verdictsFor('bank')).toEqual(['violated', 'violated', 'violated']);
    expect(verdictsFor('audit')).toEqual(['satisfied', 'satisfied', 'satisfied']);
    expect(precedes(paid, shipped).check(trace).verdict).toBe('satisfied');
  });

  test('that is dropped before the broker was still sent to a mock', async () => {
    const broker = await consumers('bank');
    broker.on(paid).drop();
    await broker.publish('paid', {});

    expect(never({ to: 'bank' }).check(broker).message).toMatch(/must never happen[^]*-> bank paid/);
  });

  test('that is withheld from one consumer counts only for the other', async () => {
    const broker = await consumers('bank', 'audit');
    broker.on({ to: 'bank' }).drop();
    await broker.publish('paid', { id: 1 });
    await broker.trace.settled(PATIENTLY);
    const trace = broker.trace.snapshot();

    for (const missed of [{ to: 'bank' }, { to: 'bank', outcome: 'acknowledged' } as const])
      expect(eventually(missed).check(trace).message).toMatch(/violated[^]*never arrived at that consumer/);
    expect(never({ to: 'bank' }).check(trace).verdict).toBe('violated');
    await expect(trace).toSatisfyRule([
      eventually(paid),
      eventually({ to: 'audit' }),
      eventually({ to: bind('who') }),
    ]);
  });
});

test('a prohibition sees a failing status as a fault, and a path by its template', async () => {
  const { url } = await rig.partner({ status: 500 });
  await using edge = await new Interceptor().intercept().to(url);
  await using client = new RSClient(undefined, { endpoint: edge.url });
  const rules = await loadRules(
    rig.files({
      'rules.yaml': `
version: 1
rules:
  - { name: no fault, never: { kind: fault } }
  - { name: no failure, never: { failed: true } }
  - { name: no charge, never: { operation: 'put /charges/{id}' } }
  - { name: no refund, never: { operation: 'DELETE /charges/{id}' } }`,
    }),
  );
  await client.put('/charges/8f3a77', {});

  const verdicts = rules.map((rule) => rule.check(edge).verdict);
  expect(verdicts).toEqual(['violated', 'violated', 'violated', 'satisfied']);
});

test('with no message at all, an obligation is open and a conditional rule proves nothing', async () => {
  const { trace } = await store();

  expect(eventually(asked).check(trace).message).toMatch(/is pending[^]*no message matched/);
  expect(askedFirst.check(trace).message).toContain('never matched, so nothing was checked');
});

describe('a misspelt name', () => {
  test('is refused by a rule that would pass', async () => {
    const { trace, client } = await store();
    await client.request('getPrice', 'milk');

    expect(() => never({ operation: 'ordr' }).check(trace)).toThrow('Did you mean "order"?');
    expect(never(ordered).check(trace).verdict).toBe('satisfied');
  });

  async function check(pattern: string, isEmpty: boolean, ...flags: string[]): Promise<string> {
    const { trace, client } = await store();
    if (!isEmpty) await client.request('getPrice', 'milk');
    const rules = rig.files({ 'rules.yaml': `{ version: 1, rules: [{ name: it, never: ${pattern} }] }` });
    await trace.save(`${rules}.jsonl`);
    const program = [
      path.join(__dirname, '../../../dist/rehearsal.js'),
      'check',
      `${rules}.jsonl`,
      '--rules',
      rules,
    ];
    const { status, stdout, stderr } = spawnSync(process.execPath, [...program, ...flags], {
      encoding: 'utf8',
    });
    return `${status} ${stdout}${stderr}`;
  }

  test.each([
    ['{ operation: getPrise }', [], /^2 .*Did you mean "getPrice"/],
    ['{ from: shpo }', [], /^2 .*Did you mean "shop"/],
    ['{ body: { nmae: tea } }', [], /^2 .*Did you mean "name"/],
    ['{ operation: ordr }', ['--contract', STORE], /^2 .*Did you mean "order"/],
    ['{ operation: order, body: { custmer: Ana } }', ['--contract', STORE], /^2 [^]*Did you mean "customer"/],
    ['{ to: store, operation: order, body: { customer: Ana } }', ['--contract', STORE], /^0 /],
  ])('on the command line: %s', async (pattern, flags, answer) => {
    expect(await check(pattern, false, ...flags)).toMatch(answer);
  });

  test('cannot hide in a stored trace that has no messages', async () => {
    expect(await check('{ operation: getPrise }', true)).toMatch(/^1 [^]*no messages, which proves nothing/);
  });
});
