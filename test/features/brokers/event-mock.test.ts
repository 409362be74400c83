import { EventMock, MockResponse, RSClient, RSMock, ValidationError } from 'choreo-rehearsal';
import type { Peer } from '../../support/peer';
import { PATIENTLY } from '../../support/test-broker';
import { useBroker } from './use-broker';

const HOUR = 3_600_000;
const stage = useBroker({ operationField: 'type', schemas: { receipts: { required: ['sum'] } } });
let shop: Peer;
let bank: EventMock;

beforeEach(async () => {
  shop = await stage.join('shop', 'paid', 'declined');
  bank = await new EventMock('bank', stage.broker).start();
});

async function order(...payloads: unknown[]): Promise<void> {
  for (const payload of payloads) {
    await shop.publish('ordered', JSON.stringify(payload));
    await stage.settled();
  }
}

function answers(): string[] {
  return shop.received.map(({ topic, payload }) => `${topic} ${payload.toString()}`);
}

test('answers an event with an event, and takes nothing from a real consumer', async () => {
  const audit = await stage.join('audit', 'ordered');
  bank.returnFor(
    'ordered',
    new MockResponse().whenReceive({ total: 900 }).andPublish('declined', 'no'),
    new MockResponse().andPublish<{ total: number }>('paid', ({ value }) => value.total),
  );
  await order({ total: 5 }, { total: 900 });

  expect(answers()).toEqual(['paid 5', 'declined no']);
  expect(audit.received).toHaveLength(2);
  const [ordered, paid] = stage.broker.trace.messages;
  expect(ordered!.deliveries.map(({ to, outcome }) => `${to} ${outcome}`).sort()).toEqual([
    'audit acknowledged',
    'bank acknowledged',
  ]);
  expect(paid).toMatchObject({ from: 'bank', to: 'shop', mocked: true });
  bank.verify();
});

test("prefers a stub for the event's operation to one for its topic, and that to a filter", async () => {
  bank.returnFor('Gift', new MockResponse().andPublish('paid', 'operation'));
  bank.returnFor('ordered', new MockResponse().times(1).andPublish('paid', 'topic'));
  bank.returnFor(
    '#',
    new MockResponse(),
    new MockResponse().whenMessage({ from: 'shop' }).andPublish('paid', 'filter'),
  );
  await order({ type: 'Gift' }, { type: 'Sale' }, { type: 'Sale' });
  expect(shop.texts).toEqual(['operation', 'topic', 'filter']);
  bank.verify();
});

test('follows a sequence, in which a fault rejects the event', async () => {
  const sequence = [new MockResponse().replyWithFault(), new MockResponse().andPublish('paid', 1)];
  bank.returnFor('ordered', new MockResponse().replyWithSequence(...sequence));
  await order(1, 2, 3);
  const outcomes = stage.broker.trace.filter({ url: 'ordered' }).messages.map(({ outcome }) => outcome);
  expect([outcomes, shop.texts]).toEqual([
    ['rejected', 'acknowledged', 'acknowledged'],
    ['1', '1'],
  ]);
  bank.verify();
});

test('suffers the faults that name it', async () => {
  bank.returnFor(
    'ordered',
    new MockResponse().andPublish<{ total: number }>('paid', ({ value }) => value.total),
  );
  stage.broker.on({ to: 'bank' }, { nth: 1 }).alter('total', 7);
  stage.broker.on({ to: 'bank' }, { nth: 2 }).duplicate();
  stage.broker.on({ from: 'bank', body: 3 }).drop();
  await order({ total: 1 }, { total: 2 }, { total: 3 });
  expect(shop.texts).toEqual(['7', '2', '2']);
});

test("keeps each answer in its event's conversation", async () => {
  bank.returnFor('ordered', new MockResponse().withDelay(5).andPublish('paid'));
  for (const digit of '12') {
    await shop.publish(
      'ordered',
      JSON.stringify({ traceparent: `00-${digit.repeat(32)}-${'b'.repeat(16)}-01` }),
    );
  }
  await stage.settled();
  const conversations = stage.broker.trace
    .conversations()
    .map(({ messages }) => messages.map(({ url }) => url));
  expect(conversations).toEqual([
    ['ordered', 'paid'],
    ['ordered', 'paid'],
  ]);
});

test('verify() reports an unmatched event, a failed function, a reply with nowhere to go and an unused stub', async () => {
  bank.returnFor(
    'ordered',
    new MockResponse().whenReceive({ id: 1 }).andPublish('receipts', () => ({})),
    new MockResponse().whenReceive({ id: 2 }).replyWith('ok'),
  );
  bank.returnFor('refunded', new MockResponse());
  await order({ id: 3 }, { id: 1 }, { id: 2 });

  expect(stage.broker.trace.messages.map(({ outcome }) => outcome)).toEqual(Array(3).fill('rejected'));
  expect(() => bank.verify()).toThrow(
    /4 problems[^]*no stub for #1 shop -> bank[^]*Nearest stub[^]*failed on #2[^]*sum[^]*use andPublish[^]*never used the stub refunded/,
  );
  bank.reset();
  bank.verify();
});

test.each([
  [new MockResponse().andPublish('receipts', {}), ValidationError],
  [new MockResponse().withStatus(404), 'status cannot be used in a stub for events.'],
  [new MockResponse().dropConnection(), 'dropConnection cannot be used'],
  [new MockResponse().whenReceive(1, 2), 'whenReceive takes one partial payload'],
])('a wrong stub fails where it is written (%#)', (stub, error) => {
  expect(() => bank.returnFor('ordered', stub)).toThrow(error);
});

test('a mock that was never started says so', () => {
  const idle = new EventMock('idle', stage.broker).returnFor('ordered', new MockResponse());
  expect(() => idle.verify()).toThrow('It was never started');
});

test.each([
  ['the broker is reset', () => stage.broker.reset()],
  ['the mock is reset', () => Promise.resolve(bank.reset())],
  ['the mock is stopped', () => bank.stop()],
])('a late answer is given up when %s', async (_, interrupt) => {
  await new Promise((resolve) => {
    bank.returnFor(
      'ordered',
      new MockResponse().andThen(resolve).andPublish('paid', 'late', { after: HOUR }),
    );
    void shop.publish('ordered', '1');
  });
  await interrupt();
  await bank.publish('paid', 'next');
  await stage.settled();
  expect(shop.texts).toEqual(['next']);
});

describe('an HTTP mock', () => {
  test('accepts a request now, and publishes and calls back later', async () => {
    const { broker } = stage;
    const { trace } = broker;
    await using hooks = await new RSMock('hooks', { trace })
      .returnFor('POST /done', new MockResponse())
      .start();
    await using gateway = await new RSMock('gateway', { broker, trace }).start();
    gateway.returnFor(
      'POST /payments',
      new MockResponse()
        .withStatus(202)
        .andPublish('paid', ({ body }) => body, { after: 20 })
        .andThen(({ headers: { traceparent } }) =>
          new RSClient({ endpoint: hooks.url, ...PATIENTLY }).post('/done', {}, { headers: { traceparent } }),
        ),
    );

    const { status } = await new RSClient({ endpoint: gateway.url, ...PATIENTLY }).post('/payments', {
      id: 7,
    });
    await stage.settled();

    expect([status, shop.texts]).toEqual([202, ['{"id":7}']]);
    expect(trace.conversations()).toHaveLength(1);
    expect(trace.messages.map(({ kind, operation }) => `${kind} ${operation}`)).toEqual([
      'request POST /payments',
      'response POST /payments',
      'event paid',
      'request POST /done',
      'response POST /done',
    ]);
    gateway.verify();
  });

  test('cannot publish without a broker', () => {
    expect(() => new RSMock('gateway').returnFor('GET /', new MockResponse().andPublish('paid'))).toThrow(
      'The gateway mock has nowhere to publish. Give it the option { broker }.',
    );
  });
});
