import { Broker, Choreography, loadContract } from 'choreo-rehearsal';
import { fixture, object, useFiles, version3 } from './documents';
import { complaintOf, problemsOf } from './problems-of';

const save = useFiles();
const [INT, TEXT] = [{ type: 'integer' }, { type: 'string' }];
const of = (properties: Record<string, unknown>, required?: string[]) => ({
  payload: object(properties, required),
});
const only = (name: string) => ({ messages: [{ $ref: `#/channels/things/messages/${name}` }] });
const sends = (messages: object, operation?: object) =>
  save(version3(messages, { action: 'send', operation }));
const receives = (messages: object, operation?: object) => save(version3(messages, { operation }));
const typed = (type: string, data: object) => ({ specversion: '1.0', id: '1', source: '/', type, data });

const Placed = of({ id: INT, total: INT });
const Refunded = of({ id: INT, total: INT, reason: TEXT });
const SHOP = sends({ Placed });
const LAX = receives({ Dto: of({ id: INT }) });
const ORDER = { id: 1, total: 2 };
const NONE = /^none$/;

describe('a role', () => {
  test.each([
    ['a wrong field', SHOP, LAX, { id: 1, total: 'oops' }, /total: expected an integer/],
    ['a missing field', SHOP, LAX, { id: 1 }, /total: is required/],
    [
      "what only another sender's message allows",
      SHOP,
      sends({ Ping: of({ id: INT }) }),
      { id: 1 },
      /total: is req/,
    ],
    ["another's message", SHOP, sends({ Refunded }), { ...ORDER, reason: 'x' }, /sends the message Refunded/],
    ["another's type", SHOP, sends({ Other: Placed }), typed('Other', ORDER), /sends the message Other/],
    [
      'a type that it leaves to others',
      sends({ Placed, Refunded }, only('Placed')),
      LAX,
      typed('Refunded', ORDER),
      /sends the message Refunded/,
    ],
    ['a valid event', SHOP, LAX, ORDER, NONE],
    ['its own message beside another', SHOP, sends({ Refunded }), ORDER, NONE],
    ["its own message by the receiver's name", SHOP, LAX, typed('Dto', ORDER), NONE],
  ])('is judged by its own contract when it publishes %s', async (_, own, other, payload, expected) => {
    const descriptor = {
      version: 1,
      roles: { other: { contract: other }, shop: { contract: own } },
      brokers: { events: {} },
      services: {
        shop: {
          module: fixture('announcer.cjs'),
          env: { BROKER_URL: '${events.url}', PAYLOAD: JSON.stringify(payload) },
        },
      },
    };
    const choreography = await Choreography.load(save(JSON.stringify(descriptor)));
    await using run = await choreography.enact({ mock: ['other'] });
    await run.settled();

    expect(complaintOf(run.broker())).toMatch(expected);
  });
});

describe('with a list of documents', () => {
  const Mail = of({ id: INT, email: TEXT });
  const kind = (name: string, more = {}) => of({ kind: { const: name }, id: INT, ...more });

  test.each([
    [
      "a receiver hides no wrong field of the sender's",
      [LAX, SHOP],
      { id: 1, total: 'oops' },
      /total: expected/,
    ],
    ['a receiver hides no missing field', [SHOP, LAX], { id: 1 }, /total: is required/],
    [
      'the only message must suit its receiver',
      [SHOP, receives({ Mail })],
      ORDER,
      /the contract of it[^]*email/,
    ],
    ['an event may suit all', [SHOP, LAX], ORDER, NONE],
    [
      'a receiver may wait for another of several',
      [sends({ Placed, Refunded }), receives({ Mail })],
      ORDER,
      NONE,
    ],
    [
      'a receiver may say that it leaves one out',
      [SHOP, receives({ Placed, Mail }, only('Mail'))],
      ORDER,
      NONE,
    ],
    [
      'a fixed field tells two apart',
      [sends({ A: kind('a') }), receives({ B: kind('b') })],
      { kind: 'a', id: 1 },
      NONE,
    ],
    ['a sender need not be listed', [SHOP, receives({ Mail })], { id: 1, email: 'a' }, NONE],
  ])('%s', async (_, contract, things, expected) => {
    expect(await problemsOf({ contract }, { things })).toMatch(expected);
  });

  test("the test may publish a receiver's sample", async () => {
    await using broker = await new Broker({ contract: [LAX, SHOP] }).start();
    await broker.publish('it', { id: 1 });

    expect(complaintOf(broker)).toBe('none');
  });
});

describe('among the messages of a channel', () => {
  test.each([of({ at: TEXT }, []), { summary: 'No payload' }])('%j hides no broken one', async (Ping) => {
    const contract = sends({ Ping, Placed });
    const things = { id: 1, total: 'oops' };

    expect(await problemsOf({ contract }, { things })).toMatch(/total: expected an integer/);
    expect((await loadContract(contract)).operation('it').validate('request', things)).toHaveLength(1);
    expect(await problemsOf({ contract }, { things: { at: 'noon' } })).toBe('none');
  });

  test('a fixed field outweighs the number of fields', async () => {
    const contract = sends({
      A: of({ kind: { const: 'a' } }),
      B: of({ kind: { enum: ['b', 'c'] }, id: INT }),
    });

    expect(await problemsOf({ contract }, { things: { kind: 'a', id: 1 } })).toBe('none');
  });

  test("one that repeats a request's id is no answer if it is a request itself", async () => {
    const message = (name: string) => ({
      ...of({ event: { const: name }, id: INT }),
      correlationId: { location: '$message.payload#/id' },
    });
    const channel = { $ref: '#/channels/things' };
    const asking = (name: string) => ({
      action: 'receive',
      channel,
      ...only(name),
      reply: { channel, ...only('status') },
    });
    const messages = { join: message('join'), leave: message('leave'), status: message('status') };
    const contract = save(
      version3(messages, { root: { operations: { join: asking('join'), leave: asking('leave') } } }),
    );
    await using broker = await new Broker({ contract }).start();

    const join = await broker.publish('join', { event: 'join', id: 1 });
    const leave = await broker.publish('leave', { event: 'leave', id: 1 });
    const status = await broker.publish('things', '{"event":"status","id":1}');

    expect([leave.operation, leave.answers, status.answers]).toEqual(['leave', undefined, join]);
    expect(complaintOf(broker)).toBe('none');
  });
});

describe.each<[string, (broker: Broker) => void]>([
  ['altered', (broker) => void broker.on({ operation: 'it' }).alter('total', 'lots')],
  ['altered for one consumer', (broker) => void broker.on({ to: 'shop' }).alter('total', 'lots')],
  ['misrouted', (broker) => void broker.on({ operation: 'it' }).misroute('elsewhere')],
])('an event that is %s', (_, fault) => {
  test('is held against its sender only for what the sender did', async () => {
    const problems = await problemsOf({ contract: SHOP }, { things: { id: 'bad', total: 1 } }, fault);

    expect(problems).toMatch(/id: expected an integer/);
    expect(problems).not.toMatch(/total: expected/);
    expect(await problemsOf({ contract: SHOP }, { things: ORDER }, fault)).toBe('none');
  });
});

test('a parameter must agree with what stands at its location', async () => {
  const channel = { address: 'things/{id}', parameters: { id: { location: '$message.payload#/id' } } };
  const contract = save(version3({ Placed }, { channel }));

  expect(await problemsOf({ contract }, { 'things/1': ORDER })).toBe('none');
  expect(await problemsOf({ contract }, { 'things/2': ORDER })).toContain(
    'path.id: is "2", but $message.payload#/id is "1"',
  );
});
