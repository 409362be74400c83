import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Choreography, MockResponse, Role, Service, type RSClient, type Run } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { Peer } from '../../support/peer';
import { PATIENTLY, TEST_BROKER_URL } from '../../support/test-broker';

const SHOP = path.join(__dirname, 'fixtures/shop.asyncapi.yaml');
const TILL = path.join(__dirname, 'fixtures/till.asyncapi.yaml');
const ORDERS = path.join(__dirname, '../../../docs/samples/orders.openapi.yaml');
const folder = mkdtempSync(path.join(tmpdir(), 'roles-'));
afterAll(() => rmSync(folder, { recursive: true }));

describe("with each role's own document", () => {
  let run: Run;
  let shop: Peer;
  const settled = (): Promise<void> => run.settled(PATIENTLY);

  beforeAll(async () => {
    const service = new Service({
      name: 'shop',
      env: { BROKER: '${events.url}' },
      async start(env) {
        shop = await Peer.connect(env.BROKER!, 'shop', 'paid');
        return () => shop[Symbol.asyncDispose]();
      },
    });
    const roles = [new Role('till', [ORDERS, TILL], { fallback: 'sample' }), new Role('shop', SHOP)];
    const brokers = { events: { url: TEST_BROKER_URL, ...PATIENTLY } };
    run = await new Choreography({ roles, services: [service], brokers }).enact();
  });
  beforeEach(() => run.reset());
  afterAll(() => run.stop());

  test.each(['takeOrder', 'placeOrder', 'placed'])(
    "an event has its sender's name, and a stub for %s gets it",
    async (name) => {
      run
        .eventMock('till')
        .returnFor(name, new MockResponse().andPublish('confirmPayment', { receipt: 'r' }));
      await shop.publish('placed', '{"total":5}');
      await settled();

      expect(run.trace.messages.map(({ operation }) => operation)).toEqual(['placeOrder', 'confirmPayment']);
      expect(run).toHaveMessagesInOrder(
        { operation: name, to: 'till' },
        { operation: 'notePayment', to: 'shop' },
      );
      run.verify();
    },
  );

  test('a mocked role has its fallback for calls and for events', async () => {
    await run.client<RSClient>('till').request('listOrders');
    await shop.publish('placed', '{"total":5}');
    await settled();

    expect(run).toHaveMessagesInOrder(
      { status: 200 },
      { operation: 'placeOrder', to: 'till', outcome: 'acknowledged' },
    );
    run.verify();
  });

  test("an event that fits only its sender's document still reaches the mock, which objects", async () => {
    await shop.publish('placed', '{"total":-5}');
    await settled();

    expect(() => run.verify()).toThrow(/till mock got an event that breaks the contract[^]*total/);
  });

  test.each(['paid', 'gossip'])(
    'a role that publishes on %s, which it does not declare, fails the run',
    async (topic) => {
      await run.broker().publish(topic, { receipt: 'r' }, { from: 'shop' });
      await settled();
      run.verify();
      await shop.publish(topic, '{"receipt":"r"}');
      await settled();

      expect(() => run.verify()).toThrow(
        `The contract of shop does not say that it sends this event, on "${topic}"`,
      );
    },
  );

  test('a mocked role may publish only what the real one may', () => {
    const stub = (validate?: boolean): MockResponse =>
      new MockResponse().andPublish('placed', { total: 1 }, { validate });

    expect(() => run.eventMock('till').returnFor('takeOrder', stub())).toThrow(
      'does not say that it sends "placed"',
    );
    run.eventMock('till').returnFor('takeOrder', stub(false));
  });
});

describe('a descriptor', () => {
  copyFileSync(TILL, path.join(folder, 'till.yaml'));
  copyFileSync(ORDERS, path.join(folder, 'orders.yaml'));

  function load(text: string): Promise<Choreography> {
    writeFileSync(path.join(folder, 'system.yaml'), `version: 1\n${text}`);
    return Choreography.load(path.join(folder, 'system.yaml'));
  }

  test.each([
    'roles: { till: { contract: till.yaml, fallback: sample } }\nbrokers: { events: }',
    'roles: { till: { contract: [till.yaml, orders.yaml], fallback: sample } }\nbrokers: { events: }',
    'roles: { till: { fallback: sample } }\nbrokers: { events: { contract: till.yaml } }',
  ])('gives a contract of events, whatever its file is called (%#)', async (text) => {
    await using run = await (await load(text)).enact();
    await run.broker().publish('takeOrder');
    await run.settled(PATIENTLY);

    expect(run.trace.messages).toMatchObject([{ operation: 'takeOrder', url: 'placed', to: 'till' }]);
  });

  test.each([
    ['roles:\n  till: { contract: till.yaml }', /system.yaml:3.*needs a broker/],
    [
      'brokers: { a:, b: }\nroles:\n  till: { contract: till.yaml }',
      /system.yaml:4.*Name one as its "broker": a, b/,
    ],
    [
      'roles:\n  till: { contract: [orders.yaml, other.yaml] }',
      /system.yaml:3.*one contract for calls and one for events/,
    ],
    ['roles: { till: }\nbrokers:\n  events: { contract: orders.yaml }', /system.yaml:4.*RSMock/],
    ['roles: { till: }\nbrokers:\n  events: { contract: gone.yaml }', /system.yaml:4.*gone.yaml/],
  ])('that misplaces one is refused at its line (%#)', async (text, error) => {
    await expect(load(text).then((choreography) => choreography.enact())).rejects.toThrow(error);
  });
});
