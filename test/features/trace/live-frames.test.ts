import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import {
  atMostOnce,
  Broker,
  Interceptor,
  never,
  RSMock,
  RuleMonitor,
  Service,
  Trace,
  WSMock,
  type TraceOptions,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { connectTo, listenTo, startFeed, type Feed } from './live-streams';

const folder = mkdtempSync(path.join(tmpdir(), 'live-frames-'));
const file = path.join(folder, 'trace.jsonl');
afterAll(() => rmSync(folder, { recursive: true }));

let feed: Feed;
let edge: Interceptor;
let trace: Trace;

async function start(options?: TraceOptions): Promise<void> {
  feed = await startFeed();
  trace = new Trace(options);
  const target = new Service({ name: 'feed', endpoint: feed.url });
  edge = await new Interceptor({ trace }).intercept().from('shop').to(target);
}

async function stop(): Promise<void> {
  await edge.stop();
  await feed[Symbol.asyncDispose]();
}

async function tick(data: unknown = { price: 3 }): Promise<void> {
  const count = trace.messages.filter(({ stream }) => stream).length + 1;
  feed.send('tick', data);
  await trace.waitFor({ stream: {} }, { count });
  await trace.settled();
}

const absenceOf =
  (pattern: object, subject: object = trace) =>
  () =>
    expect(subject).not.toHaveMessage(pattern);

beforeEach(() => start());
afterEach(stop);

describe('the names in a pattern for frames', () => {
  test.each([
    { stream: {} },
    { kind: 'event' },
    { kind: 'event', from: 'feed', to: 'shop', operation: 'GET /prices' },
    { stream: { to: 'feed' }, from: 'shop' },
  ])('%j needs no broker, and no stream yet', (pattern) => {
    expect(absenceOf(pattern)).not.toThrow();
  });

  test.each([
    [{ stream: {}, from: 'fead' }, 'Did you mean "feed"?'],
    [{ stream: { from: 'shpo' } }, 'Did you mean "shop"?'],
    [{ stream: { operation: 'GET /prcies' } }, 'Did you mean "GET /prices"?'],
    [{ kind: 'event', operation: 'GET /prcies' }, 'Did you mean "GET /prices"?'],
    [{ kind: 'event', operation: 'order.paid' }, 'no contract has an operation "order.paid"'],
    [{ stream: {}, body: { prcie: 4 } }, 'Did you mean "price"?'],
    [{ from: 'feed', body: { price: '3' } }, 'body.price is a number in these messages'],
    [{ stream: {}, headers: { event: 'tikc' } }, 'no frame is called "tikc". Did you mean "tick"?'],
    [{ headers: { event: 'tikc' } }, 'Did you mean "tick"?'],
    [{ stream: {}, url: '/prices' }, 'Write stream: { url: ... }'],
    [{ stream: {}, kind: 'request' }, 'its kind is "event"'],
    [{ stream: {}, status: 200 }, 'a frame has no status'],
    [
      { stream: { from: 'shop', to: 'feed' }, from: 'feed', to: 'feed' },
      'between the two ends of its stream',
    ],
  ])('%j is refused, also after a reset', async (pattern, wording) => {
    await listenTo(`${edge.url}/prices`);
    await tick();
    expect(absenceOf(pattern)).toThrow(wording);

    edge.reset();
    await tick();
    expect(absenceOf(pattern)).toThrow(wording);
  });

  test('with no kind, the callee may be the sender once it has a stream', async () => {
    expect(absenceOf({ from: 'feed', to: 'shop' })).toThrow('No message can match');
    await listenTo(`${edge.url}/prices`);
    await trace.settled();

    expect(absenceOf({ from: 'feed', to: 'shop' })).not.toThrow();
  });

  test('a request that opened no stream is refused', async () => {
    await fetch(`${edge.url}/poke`);
    await trace.settled();

    expect(absenceOf({ stream: trace.messages[0] })).toThrow('#1 has opened no stream');
  });

  test('a contract decides which calls there are, and SOAP has no streams', async () => {
    await using shelter = await new RSMock('shelter', 'docs/samples/shelter.yaml').start();
    await using store = await new WSMock('store', 'docs/samples/store.wsdl').start();

    expect(absenceOf({ kind: 'event', operation: 'getPet' }, shelter)).not.toThrow();
    expect(absenceOf({ stream: { operation: 'getPett' } }, shelter)).toThrow('Did you mean "getPet"?');
    expect(absenceOf({ stream: {} }, store)).toThrow('can open a stream');
  });

  test('beside a broker, a slip for a topic is still refused', async () => {
    await using broker = await new Broker({ trace }).start();
    await broker.publish('order.paid');
    await listenTo(`${edge.url}/prices`);
    await trace.settled();

    expect(absenceOf({ kind: 'event', operation: 'order.payed' })).toThrow('Did you mean "order.paid"?');
    expect(absenceOf({ kind: 'event', operation: 'GET /prices' })).not.toThrow();
  });
});

describe('a negation beside an open stream', () => {
  beforeEach(async () => {
    await listenTo(`${edge.url}/prices`);
    await trace.settled();
  });

  test('passes while it is idle, and fails once the frame has come', async () => {
    expect(absenceOf({ stream: {} })).not.toThrow();
    await tick();

    expect(absenceOf({ stream: {} })).toThrow('#3 feed -> shop GET /prices frame "tick" of #1');
  });

  test('is refused while a call could still set the frame off', async () => {
    const poked = fetch(`${edge.url}/poke`);
    await trace.waitFor({ operation: 'GET /poke' });

    expect(absenceOf({ operation: 'GET /prices', from: 'feed' })).toThrow('It is too early');
    expect(absenceOf({ stream: { operation: 'GET /poke' } })).toThrow('It is too early');
    await poked;
  });

  test('is refused while a frame is on its way that could be answered', async () => {
    const socket = await connectTo(`${edge.url}/chat`);
    edge.on({ stream: {}, from: 'shop' }).delay(300);
    socket.send('hello');
    await trace.waitFor({ body: 'hello' });

    expect(absenceOf({ from: 'feed', body: 'hello' })).toThrow('It is too early');
  });

  test('by a monitor is broken by the frame', async () => {
    using monitor = new RuleMonitor(trace, never({ stream: {}, body: { price: 0 } }), { interrupt: false });
    await tick();
    expect(monitor.violations).toEqual([]);
    await tick({ price: 0 });

    expect(monitor.violations).toMatchObject([{ message: expect.stringContaining('#4 feed -> shop') }]);
  });
});

test('the frames of a stream from before a reset are in the new trace, and in its file', async () => {
  await listenTo(`${edge.url}/prices`, { authorization: 'Bearer open-sesame-1' });
  const [request] = trace.messages;
  edge.reset();
  await fetch(`${edge.url}/poke`);
  await tick('open-sesame-1');
  await trace.save(file);
  const loaded = await Trace.load(file);

  for (const subject of [trace, trace.snapshot(), loaded]) {
    expect(subject).toHaveMessage({ stream: request, operation: 'GET /prices' }, 2);
    expect(subject).not.toHaveMessage({ stream: { operation: 'GET /poke' } });
    expect(String(subject)).toContain('frame "tick" of an earlier stream "[redacted]"');
  }
  expect(readFileSync(file, 'utf8')).not.toContain('sesame');
});

test('text, JSON and bytes in frames come back from a file as they were', async () => {
  const socket = await connectTo(`${edge.url}/chat`);
  const bodies = ['héllo', { id: 7 }, Buffer.from([0, 255, 1])];
  for (const body of ['héllo', '{"id":7}', bodies[2] as Buffer]) socket.send(body);
  await trace.waitFor({ stream: {}, from: 'feed' }, { count: 3 });
  await trace.save(file);

  const echoes = (await Trace.load(file)).filter({ stream: {}, from: 'feed' }).messages;
  expect(echoes.map(({ body }) => body?.value)).toEqual(bodies);
});

test('a secret in a trailer is hidden in the frames before it, though these were printed already', async () => {
  await listenTo(`${edge.url}/prices`);
  await tick('k7Qx92mB-and-more');
  expect(String(trace)).toContain('k7Qx92mB');
  feed.end({ 'x-api-key': 'k7Qx92mB-and-more' });
  await trace.waitFor({ kind: 'response', trailers: { 'x-api-key': /^k7/ } });

  expect(String(trace)).not.toContain('k7Qx92mB');
});

test('a frame is in the conversation of its stream, unless it names its own', async () => {
  await stop();
  await start({ correlate: 'orderId' });
  const id = 'a'.repeat(32);
  await listenTo(`${edge.url}/prices`, { traceparent: `00-${id}-${'1'.repeat(16)}-01` });
  for (const data of [{}, { orderId: 'o-1' }, { orderId: 'o-2' }]) await tick(data);
  expect(trace.messages.map(({ conversation }) => conversation)).toEqual([id, id, id, 'o-1', 'o-2']);

  edge.reset();
  await tick();
  expect(trace).toHaveMessage({ conversation: id }, 1);
});

describe('a negation that would miss', () => {
  test.each([
    { url: '/prices', body: { price: 3 } },
    { method: 'GET', headers: { event: 'tick' } },
    { kind: 'response', from: 'feed', body: { price: 3 } },
    { status: 200, operation: 'GET /prices', body: { price: 4 } },
  ])('the frames by %j is refused', async (pattern) => {
    await listenTo(`${edge.url}/prices`);
    await tick();

    expect(absenceOf(pattern)).toThrow('Write stream: { operation: "GET /prices" }');
  });

  test('the frames of an earlier stream is refused, but not one about other replies', async () => {
    await listenTo(`${edge.url}/prices`);
    await fetch(`${edge.url}/poke`);
    await trace.settled();
    expect(absenceOf({ kind: 'response', body: { error: 1 } })).not.toThrow();

    edge.reset();
    await tick();
    expect(absenceOf({ url: '/prices', body: { price: 3 } })).toThrow('whose data is in its frames');
  });

  test("a WebSocket's frames by a name is refused", async () => {
    (await connectTo(`${edge.url}/chat`)).send('hello');
    await trace.waitFor({ from: 'feed', body: 'hello' });
    await trace.settled();

    expect(absenceOf({ stream: {}, headers: { event: 'message' } })).toThrow('have no names');
  });

  test("a reply's trailers fails", async () => {
    await listenTo(`${edge.url}/prices`);
    feed.end({ 'grpc-status': '13' });
    await trace.waitFor({ trailers: { 'grpc-status': '13' } });

    expect(absenceOf({ from: 'feed', trailers: { 'grpc-status': '13' } })).toThrow('but 1 did');
    expect(absenceOf({ from: 'feed', trailers: { 'grpc-status': '0' } })).not.toThrow();
  });

  test('the frames of a stream that cannot be read is refused', async () => {
    await listenTo(`${edge.url}/packed`);
    await tick();
    await trace.save(file);
    const alarm = { stream: {}, headers: { event: 'alarm' } };
    const wording = 'these streams could not be read';

    for (const subject of [trace, await Trace.load(file)]) {
      expect(absenceOf(alarm, subject)).toThrow(wording);
      expect(() => expect(subject).toHaveMessage({ stream: {} }, 1)).toThrow(wording);
      expect(() => never(alarm).check(subject)).toThrow(wording);
      expect(() => atMostOnce({ stream: {} }).check(subject)).toThrow(wording);
      expect(subject).toHaveMessage({ kind: 'request' }, 1);
      expect(absenceOf({ stream: {}, from: 'shop' }, subject)).not.toThrow();
    }
  });
});
