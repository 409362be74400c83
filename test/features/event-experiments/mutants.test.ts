import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import {
  Broker,
  Choreography,
  equality,
  exploreFaults,
  injectMutant,
  loadContract,
  messageMutants,
  proportional,
  relation,
  sameMessages,
  scale,
  type Message,
  type MessageMutant,
  type Run,
} from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { KITCHEN, KITCHEN_CONTRACT, KITCHEN_DESCRIPTOR, kitchen } from './kitchen';

function named(mutants: readonly MessageMutant[], id: string): MessageMutant {
  expect(mutants.map((mutant) => mutant.id)).toContain(id);
  return JSON.parse(JSON.stringify(mutants.find((mutant) => mutant.id === id))) as MessageMutant;
}

const ask = (run: Run): Promise<Message> =>
  run
    .broker()
    .publish('askWait', { id: randomUUID(), answerTo: `to-${randomUUID().replace(/[\d-]/g, 'x')}` });
const answersIn = ({ trace }: Run): readonly Message[] => trace.messages.filter(({ answers }) => answers);

describe('with an AsyncAPI contract', () => {
  const run = useChoreography(KITCHEN_DESCRIPTOR);

  async function settledAfter(action: () => Promise<unknown>): Promise<void> {
    await run.reset();
    await action();
    await run.settled();
  }

  test('a changed event stays within it: an enumeration takes another value, and a bound is kept', async () => {
    const order = () => run.broker().publish('takeOrder', { dish: 'soup', portions: 40 });
    await settledAfter(order);
    const mutants = messageMutants(run);
    const bodies = [];
    for (const field of ['dish', 'grams']) {
      const injection = injectMutant(run, named(mutants, `kitchen serve event: change ${field}`));
      await settledAfter(order);
      bodies.push(run.trace.messages.at(-1)?.body?.value);
      injection.remove();
    }

    expect(bodies).toEqual([
      { dish: 'stew', grams: 10_000 },
      { dish: 'soup', grams: 9999 },
    ]);
  });

  test('the mutants of an answer fire when it goes to another topic', async () => {
    await settledAfter(() => ask(run));
    const mutants = messageMutants(run);
    const seen: Record<string, unknown[]> = {};
    for (const name of ['omit', 'duplicate', 'misroute', 'change minutes']) {
      const injection = injectMutant(run, named(mutants, `kitchen askWait answer: ${name}`));
      await settledAfter(() => ask(run));
      const sent = run.trace.messages.filter(({ from }) => from === 'kitchen');
      seen[name] = sent.map(({ url = '', body }) => [url.split('-')[0], body?.getChild('minutes').value]);
      injection.remove();
      expect(injection.messages).toHaveLength(1);
    }
    await run.reset();

    expect(seen).toEqual({
      omit: [],
      duplicate: [
        ['to', 15],
        ['to', 15],
      ],
      misroute: [['misrouted', 15]],
      'change minutes': [['to', 14]],
    });
  });

  test('an exploration strikes the answer', async () => {
    const { counterexample, message } = await exploreFaults({
      observe: run,
      scenario: () => ask(run),
      invariant: () => answersIn(run).some(({ outcome }) => outcome !== 'dropped'),
      faults: ['fail'],
      settle: { quietFor: 0 },
    });

    expect(counterexample?.faults).toMatchObject([{ message: { operation: 'askWait', isAnswer: true } }]);
    expect(message).toContain('fail kitchen askWait answer');
    await run.reset();
  });

  test("a relation draws an event's payloads from it, and skips a follow-up that breaks it", async () => {
    const doubling = (factor: number) =>
      relation({
        name: 'twice the portions weigh twice as much',
        source: async () => (await loadContract(KITCHEN_CONTRACT)).operation('takeOrder'),
        given: (order) => 'portions' in (order as object),
        observe: run,
        settle: { quietFor: 0 },
        reset: () => run.reset(),
        run: (order) => run.broker().publish('takeOrder', order),
        state: () => run.trace.messages.at(-1)?.body?.value,
        followUp: scale('portions', 2),
        expect: proportional(factor, { at: 'grams' }),
      });

    expect(await doubling(2).check({ runs: 10 })).toMatchObject({ verdict: 'holds' });
    expect((await doubling(3).check()).counterexample?.source.input).toMatchObject({ portions: 1 });
  });
});

test('an answer that comes after a silence is waited for, and compared whatever its topic', async () => {
  await using run = await new Choreography({
    roles: [KITCHEN],
    services: [kitchen('slow')],
    brokers: { events: {} },
  }).enact();
  const result = await relation({
    name: 'a question asked again gets the same answer',
    source: [1, 2],
    observe: run,
    reset: () => run.reset(),
    run: async () => void (await ask(run)),
    state: () => answersIn(run).length,
    followUp: (input) => input,
    expect: [equality(), sameMessages({ ignore: 'answerTo' }), (_, followUp) => followUp.output === 1],
  }).check();

  await expect(result).toHold();
});

describe('payloads of other forms', () => {
  const SIZE = { type: 'object', required: ['size'], properties: { size: { enum: ['small', 'large'] } } };
  const ATTRIBUTES = { specversion: '1.0', id: 'e-1', source: '/shop', type: 'packed' };

  async function mutated(broker: Broker, topic: string, payload: unknown, id: string): Promise<Message> {
    await broker.publish(topic, payload, { from: 'shop' });
    injectMutant(broker, named(messageMutants(broker), id));
    await broker.reset();
    await broker.publish(topic, payload, { from: 'shop' });
    return broker.trace.messages[0] as Message;
  }

  test("a schema guides the change of a CloudEvent's data, and the envelope stays", async () => {
    await using broker = await new Broker({ schemas: { packed: SIZE } }).start();
    const event = { ...ATTRIBUTES, data: { size: 'small' } };
    const { raw } = await mutated(broker, 'parcels', event, 'shop packed event: change size');

    expect(JSON.parse(raw.toString())).toEqual({ ...ATTRIBUTES, data: { size: 'large' } });
  });

  test('a compressed payload stays compressed', async () => {
    await using broker = await new Broker({ schemas: { parcels: SIZE } }).start();
    const { raw } = await mutated(
      broker,
      'parcels',
      gzipSync('{"size":"small"}'),
      'shop parcels event: change size',
    );

    expect(gunzipSync(raw).toString()).toBe('{"size":"large"}');
  });

  test('a payload in Avro stays in Avro', async () => {
    await using broker = await new Broker({
      contract: path.join(__dirname, 'fixtures/scales.asyncapi.yaml'),
    }).start();
    const event = await mutated(
      broker,
      'weighed',
      { size: 'small', grams: 3 },
      'shop weighed event: change size',
    );

    expect([...event.raw]).toEqual([2, 6]);
    expect(event.body?.value).toEqual({ size: 'large', grams: 3 });
  });
});
