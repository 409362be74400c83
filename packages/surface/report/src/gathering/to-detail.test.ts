import { loadModel } from '@rehearsal/conformance';
import { announceRun, citing, observations, Trace } from '@rehearsal/core';
import { equality, relation, sameMessages } from '@rehearsal/metamorphic';
import { never } from '@rehearsal/rules';
import type { Observation } from '../observation';
import type { EntryDetail } from '../report-data';
import { findingsOf, toDetail } from './to-detail';

let heard: Observation[];
const hear = (observation: unknown): void => void heard.push(observation as Observation);

beforeEach(() => {
  heard = [];
  observations.subscribe(hear);
});
afterEach(() => observations.unsubscribe(hear));

/** As if its messages had passed during the test. */
function sent(...operations: string[]): Trace {
  const time = heard.length * 1000;
  const trace = Trace.from(
    operations.map((operation, place) => ({ kind: 'event', operation, time: time + place })),
  );
  for (const message of trace) heard.push({ kind: 'message', message });
  return trace;
}

const detailOf = (...thrown: unknown[]): EntryDetail => toDetail(heard, { thrown, limit: 100 });
const copyOf = ({ name, message, stack }: Error): object => ({ name, message, stack });
const statusesIn = (detail: EntryDetail): string[] =>
  findingsOf(detail).map(({ name, status }) => `${name} ${status}`);
const marksIn = ({ sequences }: EntryDetail): string[] =>
  sequences![0]!.messages.flatMap(({ number, mark }) => (mark ? `${number} ${mark.level}` : []));

test.each<[string, (error: Error) => unknown]>([
  ['itself', (error) => error],
  ['a copy', copyOf],
  ['the cause of a copy', (error) => ({ name: 'Error', message: 'Mine.', cause: copyOf(error) })],
  [
    'one of several copies',
    (error) => ({ message: 'All failed.', errors: [{ message: 'Mine.' }, copyOf(error)] }),
  ],
  ['a text', ({ message }) => `Got: ${JSON.stringify(message).replaceAll('\\n', '\n')}`],
])('an error marks what it speaks of when it is thrown as %s', (_, asThrown) => {
  const trace = sent('pay', 'ship', 'bill');
  citing(new Error('One that was caught.'), trace.messages[0]);
  const [, { message }] = [
    never({ operation: 'pay' }).check(trace),
    never({ operation: 'ship' }).check(trace),
  ];

  const detail = detailOf(asThrown(citing(new Error(`It failed.\n${message}`), trace.messages[2])));

  expect(marksIn(detail)).toEqual(['1 matched', '2 failed', '3 failed']);
  expect(statusesIn(detail)).toEqual(['never ship failed', 'never pay info']);
});

test('a caught error is not blamed because a timeline has the message that it repeated', () => {
  const [message] = sent('pay').messages;
  citing(new Error(String(message)), message);

  expect(marksIn(detailOf(copyOf(citing(new Error(`The timeline:\n${String(message)}`), []))))).toEqual([]);
});

test('of two deviations whose texts start alike, only the one that was thrown is blamed', async () => {
  const model = await loadModel('examples/future-market/future-market.bpmn');
  const stray = (conversation: string): string =>
    String(
      model.check(
        Trace.from([{ conversation, from: 'supermarket', to: 'shipper', operation: 'setDeliveryData' }]),
      ),
    );
  const [thrown, expected] = [stray('thrown'), stray('expected')];
  expect(thrown.slice(0, 400)).toBe(expected.slice(0, 400));

  const { models } = detailOf(new Error(thrown));

  expect(models!.map(({ text, status }) => [text, status])).toEqual([
    [thrown, 'failed'],
    [expected, 'info'],
  ]);
});

test('numbers do not repeat, and the trace that the failure speaks of keeps its own', () => {
  const [, second] = [sent('a', 'b'), sent('c', 'd'), sent('e')];

  const { messages } = detailOf(citing(new Error('It is #2.'), second.messages[1])).sequences![0]!;

  expect(messages.map(({ number }) => number)).toEqual(['1a', '2a', '1', '2', '1b']);
});

test('the letters outlast the alphabet', () => {
  for (let run = 0; run < 60; run++) sent('a');

  expect(new Set(detailOf().sequences![0]!.messages.map(({ number }) => number)).size).toBe(60);
});

test('what is left out has a divider, and so has the run in which the diagram goes on', () => {
  for (const title of ['first', 'second', 'third']) {
    announceRun(title);
    sent('a', 'b', 'c');
  }
  announceRun('one with no message');

  expect(toDetail(heard, { thrown: [], limit: 4 }).sequences![0]!.dividers).toEqual([
    { kind: 'run', before: 0, text: 'first' },
    { kind: 'gap', before: 2, text: '5 messages are left out' },
    { kind: 'run', before: 2, text: 'third' },
  ]);
});

test("a relation's fields and a run's title hide what any trace of the test knows to be a secret", async () => {
  announceRun('as other-secret-1');
  for (const message of Trace.from([{ body: { password: 'other-secret-1' } }]))
    heard.push({ kind: 'message', message });
  const story = (conversation: string) =>
    [
      { conversation, kind: 'event', operation: 'opened', body: { note: 'other-secret-1' } },
      {
        conversation,
        kind: 'event',
        operation: 'paid',
        body: {
          card: { holder: `name-${conversation}` },
          password: `hunter-${conversation}`,
          total: conversation.length,
        },
      },
    ] as const;
  await relation({ name: 'alike', followUp: (input) => input, expect: sameMessages() }).checkTrace(
    Trace.from([...story('one'), ...story('three')], { redact: ['card'] }),
  );

  const { relations, sequences } = detailOf();
  const { executions } = relations![0]!;

  expect(Object.fromEntries(executions[1]!.rows[1]!.followUp!.fields)).toEqual({
    'body.card.holder': expect.stringContaining('redacted'),
    'body.password': expect.stringContaining('redacted'),
    'body.total': '5',
  });
  expect(JSON.stringify([executions, sequences])).not.toMatch(/other-secret|hunter|name-/);
});

test.each([
  ['outputs', 'suspect', equality()],
  ['messages', 'failed', sameMessages()],
])('where a relation compares %s, the first difference between services is %s', async (_, level, compare) => {
  const purchase = (conversation: string, receipt: number) =>
    (
      [
        { from: 'test', to: 'shop', operation: 'buy', body: { item: 'tea' } },
        { from: 'shop', to: 'bank', operation: 'pay' },
        { kind: 'response', body: { receipt } },
        { kind: 'response', body: { total: receipt } },
      ] as const
    ).map((message) => ({ ...message, conversation }));
  const trace = Trace.from([...purchase('one', 1), ...purchase('two', 2)]);
  for (const message of trace) heard.push({ kind: 'message', message });
  const result = await relation({ name: 'alike', followUp: (input) => input, expect: compare }).checkTrace(
    trace,
  );

  const detail = detailOf(new Error(result.message));

  expect(marksIn(detail)).toEqual([`7 ${level}`]);
  expect(detail.relations![0]!.executions[1]!.rows.some((row) => row.followUp?.isCulprit)).toBe(
    level === 'failed',
  );
});
