import { inspect } from 'node:util';
import {
  Broker,
  Choreography,
  MockResponse,
  never,
  Role,
  RSClient,
  RSMock,
  Trace,
  UsageError,
  WSMock,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { failureOf, MILK, STORE, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();
const SECRET = 'hush-7Qx9';
const hiding = (...redact: string[]): Trace => new Trace({ redact });

/** The error as Node prints it, with its stack, its fields and its cause. */
async function printed(action: Promise<unknown> | (() => unknown)): Promise<string> {
  const error = await failureOf(action);
  const text = `${error.message}\n${inspect(error, { depth: 9 })}\n${JSON.stringify(error)}`;
  expect(text).toContain('[redacted]');
  return text;
}

test('any error of ours hides what it quotes, and what its cause does', async () => {
  const cause = new Error(`No way into postgres://ana:${SECRET}@db`);
  const text = await printed(Promise.reject(new UsageError(`Wrong: { apiKey: "${SECRET}" }`, { cause })));
  expect(text).not.toContain('hush');
  expect(text).toContain('postgres://ana:[redacted]@db');
});

test.each([`amqpx://ana:${SECRET}@host`, `amqp://ana:a/${SECRET}@host`])('as of the URL %s', async (url) => {
  expect(await printed(() => new Broker(url))).not.toContain('hush');
});

describe("a value that breaks the contract is hidden by the trace's paths", () => {
  test.each([{ pan: SECRET }, { pan: 77129934 }])('in a call with %j', async (number) => {
    const client = rig.client(await rig.mock(), { trace: hiding('card.number') });
    const text = await printed(client.request('order', 'Ana', MILK, { number, password: 'p' }));
    expect(text).toContain('card.number: expected');
    expect(text).not.toMatch(/hush|77129934/);
  });

  test('in a stub, before and after the mock starts', async () => {
    const mock = rig.stopping(new WSMock('store', STORE, { trace: hiding('price') }));
    const reply = new MockResponse().replyWith({ price: SECRET });
    expect(await printed(mock.returnFor('getPrice', reply).start())).not.toContain('hush');
    expect(await printed(() => mock.returnFor('getPrice', reply))).not.toContain('hush');
  });

  test("in what a stub's function gives", async () => {
    const mock = await rig.mock({ trace: hiding('price') });
    mock.returnFor(
      'getPrice',
      new MockResponse().replyWith(() => ({ price: SECRET })),
    );
    expect(await printed(rig.client(mock).request('getPrice', 'milk'))).not.toContain('hush');
    expect(await printed(() => mock.verify())).not.toContain('hush');
  });

  test('in an event', async () => {
    const schemas = { paid: { properties: { iban: { type: 'number' } } } };
    await using broker = await new Broker({ schemas, trace: hiding('iban') }).start();
    expect(await printed(broker.publish('paid', { iban: SECRET }))).not.toContain('hush');
  });
});

test('a fault that repeats the password hides it, but gives it to the test', async () => {
  const mock = await rig.mock();
  const fault = { code: 'Client', reason: `${SECRET} is wrong`, detail: { tried: SECRET } };
  mock.returnFor('order', new MockResponse().replyWithFault(fault));
  const call = rig.client(mock).request('order', 'Ana', MILK, { number: '1', password: SECRET });
  expect(await printed(call)).not.toContain('hush');
  await expect(call).rejects.toMatchObject({ reason: fault.reason, detail: fault.detail });
});

test("a load's errors hide what its requests held", async () => {
  const mock = await rig.mock();
  mock.returnFor(
    'order',
    new MockResponse().replyWithFault({ code: 'Client', reason: `${SECRET} is wrong` }),
  );
  const order = { customer: 'Ana', lines: MILK, card: { number: '1', password: SECRET } };
  const { errors } = await rig.client(mock).multipleRequest('order', order, 20, { duration: 100, warmUp: 0 });
  expect(JSON.stringify(errors)).toContain('[redacted] is wrong');
});

test("a mock's problem hides what only a later message shows to be a secret", async () => {
  const mock = await rig.stopping(new RSMock('shop')).start();
  const client = new RSClient({ endpoint: mock.url });
  await client.get(`/reset/${SECRET}`);
  await client.post('/login', { password: SECRET });
  expect(await printed(() => mock.verify())).not.toContain('hush');
});

test("a run's mock knows the secrets that the others got", async () => {
  const roles = ['login', 'audit'].map((name) => new Role(name, STORE));
  await using run = await new Choreography({ roles }).enact();
  await failureOf(run.client('login').request('order', 'Ana', MILK, { number: '1', password: SECRET }));
  await failureOf(run.client('audit').request('getPrice', `tried ${SECRET}`));
  expect(await printed(() => run.verify())).not.toContain('hush');
  expect(String(run.mock('audit').trace)).toContain('tried [redacted]');
});

test("a rule's generated name hides what the trace does", async () => {
  const body = { card: { number: SECRET } };
  const trace = Trace.from([{ operation: 'pay', body }], { redact: ['card.number'] });
  const result = never({ operation: 'pay', body }).check(trace);
  expect(result.rule).toBe('never pay(card: { number: "[redacted]" })');
  expect(JSON.stringify(result)).not.toContain('hush');
  expect(await printed(() => expect(trace).toSatisfyRule(never({ body })))).not.toContain('hush');
});

test('the near name of a misspelt path has no secret', async () => {
  const mock = await rig.stopping(new RSMock('shop')).start();
  await new RSClient({ endpoint: mock.url }).get('/boxes/hushabye', { headers: { 'x-api-key': 'hushabye' } });
  const text = await printed(() => mock.trace.filter({ operation: 'GET /boxs/hushaby' }));
  expect(text).toContain('Did you mean "GET /boxes/[redacted]"?');
});

test("a failed matcher's error does not carry its pattern", () => {
  let failure: unknown;
  try {
    expect(Trace.from([{}])).toHaveMessage({ body: { password: 'hushabye' } });
  } catch (error) {
    failure = (error as { matcherResult: unknown }).matcherResult;
  }

  expect(failure).toMatchObject({ pass: false });
  expect(inspect(failure, { depth: 9 })).not.toContain('hushabye');
});
