import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Broker, EventMock, loadContract, MockResponse, ValidationError } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { TEST_BROKER_URL, testOn } from '../../support/test-broker';
import { useBroker } from './use-broker';

const BANK = path.join(__dirname, '../../../docs/samples/bank.asyncapi.yaml');
const NOTATIONS = path.join(__dirname, 'fixtures/notations.asyncapi.yaml');
const stage = useBroker({ contract: [BANK, NOTATIONS] });

test('an event gets its operation, its parameters and its violations, and keeps its other names', async () => {
  const shop = await stage.join('shop');
  await shop.publish('orders/7/placed', '{"total":5}');
  stage.broker.verify();
  await shop.publish('orders/8/placed', '{"total":-1}');
  await stage.settled();

  expect(stage.broker.trace.messages).toMatchObject([
    { operation: 'orderPlaced', path: { id: '7' }, violations: [] },
    { operation: 'orderPlaced', path: { id: '8' }, violations: [{ path: 'total' }] },
  ]);
  expect(stage.broker).toHaveMessage({ operation: 'orders/7/placed' }, 1);
  for (const operation of ['OrderPlaced', 'orders/{id}/placed'])
    expect(stage.broker).toHaveMessage({ operation }, 2);
  expect(() => stage.broker.verify()).toThrow(/does not fit its contract: #2 shop[^]*total/);
});

test('the payload tells apart the operations of one channel', async () => {
  const shop = await stage.join('shop');
  for (const payload of ['{"taken":1}', '{"added":2}']) await shop.publish('stock', payload);

  expect(stage.broker.trace.messages.map(({ operation }) => operation)).toEqual(['take', 'add']);
});

test("a channel that no contract declares is a problem, unless the event is the test's or a fault's", async () => {
  const shop = await stage.join('shop');
  stage.broker.on({ operation: 'add' }).misroute('elsewhere');
  await stage.broker.publish('anything', 1);
  await shop.publish('stock', '{"added":2}');
  await stage.settled();
  stage.broker.verify();

  await shop.publish('stok', '{"added":2}');
  expect(() => stage.broker.verify()).toThrow(/No contract declares[^]*"stok"[^]*Did you mean "stock"/);
});

test.each([
  [{ operation: 'orderPlacd' }, 'Did you mean "orderPlaced"'],
  [{ operation: 'refund' }, 'no contract has an operation "refund"'],
  [{ operation: 'orderPlaced', body: { totl: 1 } }, 'Did you mean "total"'],
  [{ operation: 'orderPlaced', path: { order: '1' } }, 'path.order'],
  [{ operation: 'ship', body: { boxes: 'two' } }, 'body.boxes'],
])('the pattern %j is refused', async (pattern, reason) => {
  await stage.broker.publish('add', { added: 1 });
  await stage.settled();

  expect(() => expect(stage.broker).not.toHaveMessage(pattern)).toThrow(reason);
  expect(stage.broker).not.toHaveMessage({ operation: 'ship', body: { boxes: 2 } });
});

describe('publishing by operation', () => {
  test('fills in the address, and samples a payload that is left out', async () => {
    const bank = await stage.join('bank', 'orders/7/placed');
    await stage.broker.publish('orderPlaced', undefined, { parameters: { id: 7 } });
    await stage.settled();

    expect(bank.texts.map((text) => JSON.parse(text) as unknown)).toEqual([{ total: expect.any(Number) }]);
  });

  test('refuses what the contract does not allow, unless told to send it', async () => {
    const { broker } = stage;
    await expect(broker.publish('orderPlaced', { total: -1 })).rejects.toThrow(ValidationError);
    await expect(broker.publish('orderPlaced', { total: 1 }, { parameters: { di: 1 } })).rejects.toThrow(
      'no parameter "di"',
    );
    await expect(broker.publish('stock', { added: 1 }, { parameters: { id: 1 } })).rejects.toThrow(
      'no contract has one called "stock"',
    );

    expect((await broker.publish('orderPlaced', { total: -1 }, { validate: false })).violations).toHaveLength(
      1,
    );
    broker.verify();
  });

  test('puts an envelope of its own around the data of each CloudEvent', async () => {
    const depot = await stage.join('depot', 'shipments');
    for (const boxes of [1, 2]) await stage.broker.publish('ship', { boxes });
    await stage.settled();

    const [first, second] = depot.texts.map((text) => JSON.parse(text) as { id: string });
    expect(first).toMatchObject({ specversion: '1.0', type: 'com.depot.shipped', data: { boxes: 1 } });
    expect(first!.id).not.toBe(second!.id);
    expect(stage.broker).toHaveMessage({ operation: 'com.depot.shipped', body: { boxes: 2 } });
  });

  testOn.headers('adds the content type and the required headers, which are validated', async () => {
    const { headers } = await stage.broker.publish('audit', {});
    const exchange = TEST_BROKER_URL?.startsWith('amqp') ? { exchange: 'amq.direct' } : {};

    expect(headers).toMatchObject({ tenant: 'north', 'content-type': 'application/json', ...exchange });
    await expect(stage.broker.publish('audit', {}, { headers: { tenant: 'west' } })).rejects.toThrow(
      'headers.tenant',
    );
  });
});

describe('Avro', () => {
  /** By the specification: an int and a string's length are zig-zag numbers. */
  const login = (tries: number, password: string): Buffer =>
    Buffer.concat([Buffer.from([tries * 2, password.length * 2]), Buffer.from(password)]);

  test('is decoded, altered and encoded', async () => {
    const [shop, guard] = [await stage.join('shop'), await stage.join('guard', 'logins')];
    stage.broker.on({ operation: 'logIn', body: { tries: 2 } }).alter('tries', 9);
    await shop.publish('logins', login(2, 'a'));
    await stage.settled();
    await stage.broker.publish('logIn', { tries: 3, password: 'b' });
    await stage.broker.publish('logins', { tries: 4, password: 'c' });
    await stage.settled();

    expect(guard.received.map(({ payload }) => payload)).toEqual([
      login(9, 'a'),
      login(3, 'b'),
      login(4, 'c'),
    ]);
    stage.broker.verify();
  });

  test('hides no secret from redaction', async () => {
    const folder = mkdtempSync(path.join(tmpdir(), 'avro-'));
    stage.afterwards(() => rmSync(folder, { recursive: true }));
    const { raw } = await stage.broker.publish('logins', login(1, 'Zq81kTr0pLm4x'));
    await stage.settled();
    await stage.broker.trace.save(path.join(folder, 'trace.jsonl'));

    const saved = readFileSync(path.join(folder, 'trace.jsonl'), 'utf8');
    expect(saved).toContain('tries');
    for (const secret of ['Zq81kTr0pLm4x', raw.toString('base64')]) expect(saved).not.toContain(secret);
  });
});

describe('loading', () => {
  test('a loaded contract checks stubs before anything has started', async () => {
    const bank = new EventMock('bank', new Broker({ contract: await loadContract(BANK) }));

    expect(() => bank.returnFor('refund', new MockResponse())).toThrow('no operation or channel "refund"');
  });

  test('start() names a contract that is missing, or is for calls', async () => {
    await expect(new Broker({ contract: 'nowhere.yaml' }).start()).rejects.toThrow('nowhere.yaml');
    await expect(new Broker({ contract: path.join(BANK, '../orders.wsdl') }).start()).rejects.toThrow(
      'WSMock',
    );
    expect(() => new Broker({ contract: 7 as never })).toThrow('The broker needs a contract');
  });
});
