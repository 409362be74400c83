import path from 'node:path';
import { inspect } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { RSClient, RSMock } from 'choreo-rehearsal';
import { lineOf, readReport, runReported, useFolder } from './reported-run';

const file = path.join(useFolder(), 'report.html');

// With no cache of earlier timings, jest does not fall back to running in band.
beforeAll(
  () => runReported(['cited'], file, '--maxWorkers=2', `--cacheDirectory=${path.dirname(file)}-cache`),
  300_000,
);

const messagesOf = (title: string) =>
  readReport(file).find((one) => one.title === title)!.sequences![0]!.messages;

test.each([
  ["a mock's verify", 3, 'failed'],
  ['a fault that a client throws', 4, 'failed'],
  ['a call that times out', 3, 'failed'],
  ["the cause of the test's own error", 4, 'failed'],
  ['a fault that cannot be applied', 3, 'failed'],
  ["an event mock's verify", 3, 'failed'],
  ['an assertion that is too early', 3, 'failed'],
  ["a problem of a run's mock", 3, 'failed'],
  ['an error that jest quotes', 3, 'failed'],
  ['a rejection that jest quotes', 4, 'failed'],
  ["an error's text in the test's own", 3, 'failed'],
  ['one of several errors', 4, 'failed'],
  ['text that only looks like a quotation', 2, 'suspect'],
])('for %s, message %i alone is marked', (title, place, level) => {
  const marks = messagesOf(title).flatMap(({ mark }, index) => (mark ? [[index + 1, mark.level]] : []));

  expect(marks).toEqual([[place, level]]);
});

test('a frame is drawn once, between the two roles', () => {
  const frames = messagesOf('a stream that two actors see').slice(2);

  expect(frames.map(lineOf)).toEqual([
    'chat -> shop GET /room',
    'chat -> shop GET /room',
    'shop -> chat GET /room (failed)',
  ]);
  expect(frames).toMatchObject(Array(3).fill({ kind: 'frame', mocks: ['chat'] }));
  expect(messagesOf('a stream from the test before')).toMatchObject([
    {
      from: 'shop',
      to: ['chat'],
      preview: '"again"',
      facts: expect.arrayContaining([['Stream', 'opened earlier']]),
    },
  ]);
});

test('the messages of an error go nowhere that the error is printed or sent', async () => {
  await using shelter = await new RSMock('shelter', 'docs/samples/shelter.yaml').start();
  const client = new RSClient(shelter.contractUrl, {
    auth: { bearer: 'hidden-token' },
    headers: { 'x-mark': 'cited' },
  });
  await client.exchange('getPet', { path: { id: 1 } });
  const error = await Promise.resolve()
    .then(() => shelter.verify())
    .catch((thrown: Error) => thrown);
  const show = (value: unknown, showHidden = false): string => inspect(value, { depth: 20, showHidden });

  expect([show(error), JSON.stringify(error), show(deserialize(serialize(error)))].join()).not.toContain(
    'x-mark',
  );
  expect(show(error, true)).toContain('x-mark');
  expect(show(error, true)).not.toContain('hidden-token');
});
